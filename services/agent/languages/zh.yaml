# What Steward understands and says in Mandarin. docs/sentences.md describes the format.
# Characters are matched by their sound, so homophones need no entry of their own.

before: "[请|麻烦|能不能|可不可以] [你|您] [帮我|帮忙|给我|帮我们]"
after: "[一下] [先|好了] [吧|啊|呀|哈|呗|喽|啦|哦|好吗|好不好] [谢谢]"

rules:
  # Recognisers often write 百 for a 把 that opens a sentence.
  ba: "(把|将|百)"
  set: "(调节|调整|设置|调|设|改)"
  to: "(到|为|成|至)"
  all: "(都|全部|全都|全|统统)"
  everyone: "(大家|所有人|全家|其他房间)"
  timer: "(计时器|定时器|倒计时|计时|定时|timer)"
  begin: "(设置|设定|设|定|订|创建|新建|开始|启动|开启|开|来|上|弄|整|搞|掐|我要|set) [一下] [一个|个]"
  start: "(<begin>|再 (设|定|来) [一个|个])"
  which: "[我的|这个|那个] [{place} [里] [的]] [{length} [的]] [{label} [的]] <timer>"
  in: "[里|里面|里头|里边|中|上|上面|上头|上边]"
  tick: "(标记 [为|成] [已] 完成|标 (为|成) [已] 完成|完成|划掉|勾掉|划|勾|勾上|打 [个|上] 勾)"
  delete: "(移除|删除|删掉|去掉|拿掉|删)"
  timers: "[我的] [{place} [里] [的]] (所有|全部) [的] [{place} [的]] <timer>"
  cancel: "(取消|取消掉|删除|删掉|清除|停止|停掉|关闭|关掉|结束)"
  left: "(还有|还剩 [下]|剩 [下|余]|还要) (多久|多长时间|多少时间|几分钟|多少分钟|多少秒|多少)"
  slip: "{duration} [[之|以] 后] [啊|哦] (不|不不|不不不|不对|不是|还是)"
  later: "([在] [<slip>] {duration} [之|以|过] 后|[再] (过|等|待|隔) [个] {duration} [[之|以] 后]|再 {duration} 就)"
  remind: "[记得] (提醒|叫|喊|通知) [一下] (我|我们) [一下|一声]"
  wake: "[记得] ((叫醒|喊醒) 我|(叫|喊) 我 (起床|起来)|把 我 叫醒)"
  when: "[在] [{day}|{repeat}] [的] [{period}] {clock} [的时候]"
  alarms: "[我的] [{day} [的]] [[{period}] {clock} [的]] {alarm}"

intents:
  - does: later
    sentences: ["<later> [再] {command}", "{command} <later> [自动] {rest}", "{command} <begin> {duration} [的] <timer>",
                "{command} 定时 {duration} {rest}"]
  - does: during
    sentences: ["{command} [个] {duration} [{rest}]", "{command} {duration} [[之|以] 后|就|然后|再] [自动] (关|关掉|关闭)"]
  - does: add_item
    sentences:
      - "[在|往|给] {target} <in> [再] [帮我|给我] [再] (加多 [一个]|添一个|记一笔|写个|写一个|补一个|补个|塞个|补一项|补上|添一样|添|记一个|记个|加|加上|添加|记上|记下|加入|写上|加一个|加个|加点|添上|添个|(记|加) 一下) {item}"
      - "(<ba> {item} (加入|加到|添加到|添到|添进|记到|记在|放到|放进|加进|写到|写进|记进|加在|写在|列到|列进)|{item} (加到|添加到|添到|记到|加进|写进|记进|记在|加入)) {target}"
      - "[<ba>] {item} (记|加|写) {target} (里|上)"
      - "(添加|加|记) [个] {item} (到|进) {target}"
      - "{target} (新增|添加) {item}"
      - "(还有|还要|再 (加|记|来) [上|个|一个]) {item}"
      - "{item} 也 (加|记|写) [上|进去]"
  - does: complete_item
    sentences:
      - "[<ba>] {item} [[已经] (买|买好|买到|买着|买回来) 了] (在|从) {target} <in> <tick> [了]"
      - "[<ba>] {target} <in> [的] {item} ([(搞定|做完|办完|弄好|买|买好|买到) 了] <tick>|[已|已经] (完成|买|买好|买到|搞定|做完)) [了]"
      - "(完成|划掉|勾掉) {target} <in> [的] {item}"
      - "{item} 已经 (买|买好|买到) 了"
      - "{item} [已经] (买|买好|买到|买着|买回来) 了 {target} <in> <tick> [了]"
  - does: remove_item
    sentences:
      - "(移除|删除|删掉|去掉) {target} <in> [的] {item}"
      - "{target} <in> ([的] {item} 不 (要|买|用 买) 了|(的|那个) {item}) [帮我|给我] <delete> [了]"
      - "[从] {target} <in> ((移除|删除|删掉|去掉) {item}|<ba> {item} <delete> [了])"
      - "([<ba>] {item} [不 (要|买|用 买) 了] 从 {target} <in>|<ba> {target} <in> [的] {item}) <delete> [了]"
  - does: play
    sentences: ["[(在|用|让) {target}] (播放|放一首|来一首|来首|放首|放点) [{media}] {item}", "(在|用|让) {target} (放|播) [一下|一首|首] {item}", "我想听 {item}"]
  - does: broadcast
    sentences: ["(广播|播报) [一下] {message}", "((通知|告诉) <everyone> [说]|跟 <everyone> 说) {message}"]
  - does: respond
    sentences: ["(你好|嗨|哈喽|您好) [管家|家庭助手]", "(管家|家庭助手) (你好|您好)"]
    says: 你好，有什么可以帮你？
  - does: respond
    sentences: ["[是不是|会] (一直|总|总是) [都] [在] (听|监听|录音|偷听) [我] [说话] [吗]"]
    says: 我只等唤醒词。在那之前声音不会离开房间，我也不保存录音。
  - does: respond
    sentences: ["[我的] (数据|录音|语音) [会] (去|发到|上传到|传到|存在|保存在) (哪|哪里|哪儿) [了]"]
    says: 数据都在你自己的设备上，除非你给我配置了在线服务。
  - does: respond
    sentences: ["(我 (能|可以) (让你做|说|问你)|(能|会|可以) (做|干)) [些] (什么|啥)"]
    says: 我可以控制家里的设备、查询状态、记清单，还能定计时器和闹钟。
  - does: respond
    sentences: ["[是] 谁 (创造|开发|做|制造|发明) [了|的] 你", "是谁 (做|开发|创造|制造) 的"]
    says: 我是管家，一个开源的语音助手。
  - does: tell_time
    sentences: ["[告诉我] [现在] [是] 几点 [钟] [了]", "现在 [是] 什么 (时间|时候) [了]", "[告诉我] (现在|当前) [的] 时间 [是] [多少|几点]"]
  - does: tell_date
    sentences: ["[告诉我] 今天 [是] ([几月] (几号|几日)|多少号|星期几|周几|礼拜几|[的] 日期 [是] [什么|多少]) [了]"]
  - does: start_timer
    sentences:
      - "[<start>] [<slip>] {duration} [的] [{label} [的]] <timer> [开始]"
      - "((倒数|掐|计) [个] {duration}|(计|掐|定) [个] {duration} [的] (时|表)|(计|定) 个 时 {duration})"
      - "[<ba>|给] [{label} [的]] <timer> [<set>|设定|定] [<to>] [<slip>] {duration}"
      - "<start> [{label} [的|用的]] <timer> [<to>|时长|时间] {duration}"
      - "<start> {duration} [的] <timer> (叫|叫做|名字叫|名为) {label}"
      - "<start> (<timer> (叫|叫做|名字叫|名为) {label} {duration}|{label} 的 {duration} [的] <timer>)"
      - "给 {label} <start> {duration} [的] <timer>"
      - "<start> ({duration} [[之|以] 后] [的] 闹钟|<later> 开始 <timer>)"
      - "<later> (<wake>|<remind> [{message}])"
      - "<remind> <later> {message}"
  - does: cancel_timer
    sentences: ["<cancel> [一下] <which>", "[<ba>] <which> [给我] (<cancel> [了]|关了|停了|删了|不要了)"]
  - does: cancel_all_timers
    sentences:
      - "<cancel> <timers>"
      - "[<ba>] (<timers> [<all>]|[{place} [的]] <timer> <all>) [给我] (<cancel> [了]|关了|删了)"
  - does: increase_timer
    sentences:
      - "[<ba>|给] <which> [的时间] [再] (加 [上]|增加|延长|多加) {duration}"
      - "(再加 {duration}|(延长|增加) <which> {duration})"
  - does: decrease_timer
    sentences: ["[<ba>|给] <which> [的时间] [再] (减 [去|掉|少]|缩短) {duration}", "(缩短|减少) <which> {duration}"]
  - does: pause_timer
    sentences: ["[先] 暂停 [一下] <which>", "[<ba>] <which> [先] 暂停"]
  - does: unpause_timer
    sentences: ["(继续|恢复) <which>", "[<ba>|让] <which> (继续|恢复) [计时]"]
  - does: timer_status
    sentences:
      - "[看看|看一下|查一下|查看|查询] (<which>|<timers>) [现在] (<left>|[的] (状态|剩余时间)|怎么样 [了]|到了吗|到时间了吗)"
      - "(看看|看一下|查一下|查看|查询) (<which>|<timers>)"
      - "还剩 [下] (多久|多长时间|多少时间|几分钟)"
      - "[我|现在] (有 (哪些|几个|什么|没有) <timer>|有 <timer> 吗)"
  - does: wake
    sentences: ["<when> <wake>", "<start> <when> [的] 起床 [的] 闹钟"]
  - does: set_alarm
    sentences:
      - "<when> <remind> [{message}]"
      - "<remind> <when> {message}"
      - "<start> <when> [的] (闹钟|提醒)"
      - "(<start> 闹钟 [<to>]|[<ba>] 闹钟 (<set>|设定|定) [<to>]) <when>"
      - "<when> [给我|帮我] <start> 闹钟"
  - does: list_alarms
    sentences:
      - "[我|现在] [{day}] (有|设了|定了) ((哪些|几个|什么|没有|几点的) {alarm}|{alarm} 吗)"
      - "(看看|看一下|查一下|查看|查询|列出) [所有 [的]] <alarms>"
      - "<alarms> [是|定的是|定在] (几点|什么时候) [的]"
  - does: cancel_alarm
    sentences:
      - "<cancel> [一下] (<alarms>|{label} 的 {alarm})"
      - "[<ba>] (<alarms>|{label} 的 {alarm}) [给我] (<cancel> [了]|关了|删了)"
  - does: cancel_all_alarms
    sentences:
      - "<cancel> [我] [的] (所有|全部) [的] <alarms>"
      - "[<ba>] ((所有|全部) [的] <alarms> [<all>]|<alarms> <all>) [给我] (<cancel> [了]|关了|删了)"
  - does: look
    sentences:
      - "[现在] [能] (看到|看见|看得到|看得见) [了] [些] (什么|啥) [东西] [了]"
      - "[看看|看一下] (这|这个|你 (面前|前面) [的]) (是|有) (什么|啥) [东西]"
  - does: look_at_screen
    sentences:
      - "[看看|看一下] [我] [的] [电脑] 屏幕 [上|上面] [现在] (有|是|显示 [的是|了|着]) [些] (什么|啥) [东西|内容]"
      - "(看看|看一下) [我] [的] [电脑] 屏幕"
  - does: stop
    sentences: ["(停|停止|停下|别说了|安静|闭嘴|取消|算了|没事 [了|儿]|退下|不用了)"]
  - does: thank
    sentences: ["(谢谢 [你]|多谢)"]
  - does: agree
    sentences: ["(是|对|好|要|行|嗯) [的] [打开|开|解锁]", "(确定|确认|可以|没错|对对|是是)"]
  - does: refuse
    sentences: ["不 [要|用|是|了]"]
  - does: turn_on
    sentences: ["(打开|开启) {unknown}"]
  - does: turn_off
    sentences: ["(关闭|关掉) {unknown}"]
  - does: get_state
    sentences: ["{unknown} (开|关|锁) (着|了) 吗"]

lists:
  media:
    track: [歌曲]
    artist: [歌手]
    album: [专辑]
    playlist: [歌单, 播放列表]
    podcast: [播客]
    movie: [电影]
    tv_show: [电视剧]
  day:
    "0": [今天]
    0/am: [今早]
    0/night: [今晚]
    "1": [明天]
    1/am: [明早]
    1/night: [明晚]
    "2": [后天]
    mon: [周一, 星期一, 礼拜一]
    tue: [周二, 星期二, 礼拜二]
    wed: [周三, 星期三, 礼拜三]
    thu: [周四, 星期四, 礼拜四]
    fri: [周五, 星期五, 礼拜五]
    sat: [周六, 星期六, 礼拜六]
    sun: [周日, 星期日, 礼拜日, 周天, 星期天, 礼拜天]
  period:
    am: [早上, 早晨, 上午, 清晨, 凌晨, 早]
    noon: [中午]
    pm: [下午, 傍晚]
    night: [晚上, 夜里, 半夜, 晚]
  repeat:
    mon tue wed thu fri sat sun: [每天, 天天]
    mon tue wed thu fri sat sun/night: [每晚]
    mon tue wed thu fri: [工作日, 每个工作日, 周一到周五, 每周一到周五, 星期一到星期五]
    sat sun: [每个周末, 每周末]
    mon: [每周一, 每星期一, 每礼拜一, 每个周一, 每个星期一, 每个礼拜一]
    tue: [每周二, 每星期二, 每礼拜二, 每个周二, 每个星期二, 每个礼拜二]
    wed: [每周三, 每星期三, 每礼拜三, 每个周三, 每个星期三, 每个礼拜三]
    thu: [每周四, 每星期四, 每礼拜四, 每个周四, 每个星期四, 每个礼拜四]
    fri: [每周五, 每星期五, 每礼拜五, 每个周五, 每个星期五, 每个礼拜五]
    sat: [每周六, 每星期六, 每礼拜六, 每个周六, 每个星期六, 每个礼拜六]
    sun: [每周日, 每星期日, 每礼拜日, 每周天, 每星期天, 每礼拜天, 每个周日, 每个星期日, 每个礼拜日, 每个周天, 每个星期天, 每个礼拜天]
  alarm:
    alarm: [闹钟, 闹铃]
    reminder: [提醒]
  reserved:
    # With a question mark, these ask.
    supposing: [了, 了吧, 了哈, 了啊, 了呀, 了哦, 了哇, 了嘛, 啦]
    # After a device and its verb, these order only what is not so already.
    assuming: [好了吧, 上了吧, 掉了吧, 严了吧, 着呢吧, 着的吧]
    # Straight after a device, an `ability` asks what it can do, unless the sentence has a `softener`.
    ability: [能, 可以, 可不可, 也能, 也可以, 还能, 都能]
    softener: [一下, 帮, 给, 把, 麻烦, 请, 了, 掉, 关上, 先]
    particle: [了, 啦, 呢]
    opener: [麻烦你, 麻烦帮, 请帮我, 请你, 能不能帮, 能帮我, 可以帮我]
    reason: [因为, 不然, 要不然, 免得, 省得, 以免, 好让]
    consequence: [就, 再, 才, 以后, 之后, 的, 吗, 没, 吧]
    closer: [吧]
    subject: [我]
    imperative: [把, 一下, 请, 麻烦]
    # What follows a landmark that says where a device is.
    beside: [旁边的, 旁边那个, 旁边那盏, 边上的, 上方的, 下面的, 下面那个, 底下的, 后面的, 那儿的, 那里的, 那边的]
    refusal: [别, 不要, 不用, 不想, 甭, 莫]
    retraction: [还是, 想想, 拉倒, 再, 先, 想得美, 做梦, 休想, 没门, 才怪, 从, 作罢, 取消, 不急, 不必, 得了吧, 收回, 必要, 主意, 反悔, 已经开, 已经关]
    statement: [了, 啦, 呢, 要, 在, 好, 太, 很, 有, 没, 不, 得, 我, 咱, 他, 她, 它, 都, 真, 怕, 还, 又, 着, 挺, 比较, 啊, 呀, 耶, 喔, 直, 净, 该, 来, 忘, 想,
                正, 快, 特别, 超, 贼, 满, 全是, 今天, 今儿, 外面, 外头, 大, 天, 冷, 热, 闷, 潮, 吵, 臭, 晒, 刺眼, 反光, 费电, 省电, 浪费, 准备, 睡觉, 开始,
                马上, 已经, 多, 重, 看得见, 到了, 眯, 接, 刚, 一地, 一屋子, 到处, 干, 怪, 省点]
    condition: [如果, 要是, 假如, 的话, 时候, 以后, 之后, 以前, 之前, 过后, 说, 告诉, 以为, 听说, 问, 帮我, 给我, 把, 吧, 请, 麻烦, 每, 只, 万一, 除, 就, 才,
                喊, 让我, 昨天, 上次, 谢谢, 留, 但, 不过, 可是, 算了, 玩笑, 骗, 逗, 自己, 我来, 不可能, 梦, 假设, 提醒, 知道, 要听, 想听, 也开, 也关, 也要,
                那个, 那种, 叫你, 叫我, 叫他, 叫她, 上回, 听成, 趁, 那天, 前天, 平时, 老是, 念叨, 唠叨, 嚷, 这句, 那句, 口令, 写了, 写着, 我讲, 交代, 嘱咐, 吩咐, 一旦]
    asking: [吗, 么, 谁, 哪, 咋, 为啥, 多少, 多久, 几, 是不是, 有没有]
    future: [明天, 后天, 今晚, 明早, 待会, 等, 一会, 过会, 晚点, 回头, 晚上, 早上, 下午, 中午, 半夜, 周末, 周, 星期, 礼拜, 下个月, 明年, 改天, 过几天, 到时,
             夜里, 傍晚]
    intention: [要, 加班, 眯, 躺, 歇]
    # After a room, these make a request that names no other one about that room.
    vacant: [没人, 没有人]
    speaker: [我, 咱, 该]
    verdict: [够, 差不多, 可以了, 行了, 太, 错, 完了, 好了]
    elsewhere: [外面, 外头, 外边, 室外, 天气, 今天, 喜欢, 舒服, 正好]
    # After a numeral these make an aside give an amount, and at its end those make it a time or an order.
    measure: [点, 分, 秒, 小时, 个, 度, 档, 成, 刻]
    unfinished: [时, 后, 前, 的, 开, 关, 打开了, 关掉, 关上, 关闭, 开开, 一下, 一点, 忘了, 为了, 除了, 取消了, 设了, 定了, 设置了, 试了, 选了, 按了, 点了,
                 别关了, 不关了, 学会了]
    degree: [得]
    no_result: [好, 正, 刚, 舒服, 合适, 恰, 可以, 不错, 够, 多, 少, 快, 慢, 早, 吗, 么, 呢, 吧, 如果, 要是, 的话, 昨天, 说, 但, 就, 时候, 漂亮, 喜欢]
    label: [不, 别, 没, 把, 给, 的, 了, 再, 后, 我, 你, 他, 她, 请, 个, 是, 有, 全部, 怎么, 怎样, 如何, 什么, 取消, 删除, 删掉, 停止, 关闭, 关掉, 暂停, 继续, 恢复,
            设, 定, 开始, 启动, 创建, 延长, 增加, 缩短, 减少, 看看, 查看, 计时, 闹钟, 提醒, 分钟, 小时, 秒, 今天, 明天, 已经, 刚才]
    # Dropped from the start of a timer's name.
    before_label: [叫, 叫做, 叫作, 名叫, 名字叫, 名为, 倒数, 马上, 现在, 立刻, 赶紧, 快点, 重新, 顺便, 管家, 那, 就, 先, 嗯, 呃]
    # Between a device and a length of time, this sets no timer.
    scheduling: [定时]
    ending: [吗, 没, 没有, 呢, 和, 倒]
    dangling: [把, 将, 和, 跟, 或者, 然后, 再, 还有, 以及, 并且, 除了, 的, 调到, 调成, 设为, 设置为, 设成, 百分之, 帮我, 给我, 请, 那个, 呃, 如果, 因为]
    leading_on: [开, 关, 锁, 回, 去, 扫, 打, 着, 是, 开始, 清洁, 天气, 检, 割, 割草, 计时, 个, 千, 半, 百分, 吹, 就, 起, 给, 并, 定时, 另外, 顺便]
    closing: [打开, 解锁, 上锁, 门锁, 开关, 打扫, 清扫, 开始割草, 完成, 一半, 上一个, 下一个, 着的, 打开的, 关闭的, 解锁的]
    last_unit: [分钟, 秒, 秒钟]
    # No broadcast ends so.
    bulletin: [天气, 预报, 新闻, 时间, 温度, 湿度, 状态, 清单]
    # Dropped from the end of a reminder.
    courtesy: [谢谢, 好吗, 行吗, 可以吗, 哇, 哈, 啊, 呀, 哦]
    question: [什么, 啥, 吗, 没, 多少, 哪, 呢, 别的, 其他]
    slip: [不对, 我是说, 说错了, 不对是]
    joint: [和, 跟, 还有, 以及]
    again: [是, 加, 加个, 要, 记, 买]
    no_item: [它, 你, 他, 她, 这, 那, 谢, 开, 关, 事, 就是, 多久, 分钟, 小时]
    # At either end of an item or its list, these tell that it was added.
    done: [了, 已经]
    # Dropped from an item.
    before_item: [一条, 一项, 一个, 一件事, 一下, 一样, 那个, 这个, 个]
    after_item: [都, 也, 全都, 可以, 给我, 帮我, 已经, 那个]
    # What a script's verb may be said with, though its name lacks it: 浇 … 水.
    cognate: [水, 花]
    # After a length of time, these make it a delay.
    ending_it: [关, 停, 熄, 再]
    present: [现在, 先, 马上, 立刻]
    pronoun: [它, 这个, 那个, 所有, 东西]
    games: [游戏]
    no_title: [你说, 你讲, 你唱, 诗, 器, 量, 盐, 醋, 酱油, 辣椒, 葱, 味精]
    # Straight before a word of `no_message`, a `verb_or_noun` is the noun.
    verb_or_noun: [广播, 播报]
    no_message: [里, 上说, 中, 坏, 体操, 站, 台, 电台, 剧, 员, 稿, 室, 的, 在, 太, 好吵, 好像, 真, 声音, 音量, 没, 不响, 响了, 停了, 又, 怎么, 是, 说了, 说的, 了, 过, 完, 结束, 关了, 关掉]
    # After a sentence's first verb, these may put the rest off.
    finishing: [完, 完了]
    resolve: [我要, 我想, 我需要, 我想要]
    handling: [放下, 降下, 落下, 拉下, 卷起, 升起, 撑开, 撑起, 展开, 收起, 收回, 收, 拉起, 合上, 合起, 放出, 遮上, 遮起, 挡上, 放低, 放高, 抬高]
    shutting: [关上, 关好, 关严, 关紧]
    power: [插座, 插头, 开关, 电源, 灯]
    lock: [锁]
    # Part of a name reaches a light only with 灯 in it, however that is written.
    lamp: [灯, 等, 登]
    owning: [的]
    calling: [啊, 呀]
    # A `pace` is a fan's only beside a word of `airflow`, or where one is spoken of.
    pace: [快, 慢]
    airflow: [风, 吹, 转, 速度, 档]

says:
  states:
    "on": 开着
    "off": 关着
    open: 开着
    closed: 关着
    opening: 正在打开
    closing: 正在关闭
    locked: 锁着
    unlocked: 没有锁
    jammed: 卡住了
    unavailable: 不可用
    unknown: 状态未知
    heat: 在制热
    cool: 在制冷
    heat_cool: 在自动模式
    auto: 在自动模式
    dry: 在除湿
    fan_only: 在送风
    playing: 正在播放
    paused: 已暂停
    idle: 空闲
    buffering: 正在缓冲
    standby: 在待机
    cleaning: 正在清扫
    returning: 正在返回充电座
    docked: 在充电座上
    disarmed: 已撤防
    home: 在家
    not_home: 不在家
    detected: 有感应
    clear: 没有感应
    muted: 静音
    mowing: 正在割草
    armed_away: 已离家布防
    armed_home: 已在家布防
    armed_night: 已夜间布防
    sunny: 晴
    clear-night: 晴
    cloudy: 阴
    partlycloudy: 多云
    rainy: 有雨
    pouring: 有大雨
    snowy: 有雪
    snowy-rainy: 有雨夹雪
    lightning: 有雷电
    lightning-rainy: 有雷雨
    fog: 有雾
    hail: 有冰雹
    windy: 有风

  quantities:
    remaining: 剩余时间
    brightness: 亮度
    kelvin: 色温
    temperature: 温度
    target: 设定值
    humidity: 湿度
    volume: 音量
    position: 开度
    speed: 风速
    mode: 模式
    battery: 电量

  commands:
    and: ，
    turn_on: 打开{name}
    turn_off: 关闭{name}
    open_cover: 打开{name}
    close_cover: 关闭{name}
    open_valve: 打开{name}
    close_valve: 关闭{name}
    lock: 锁上{name}
    unlock: 解锁{name}
    media_play: 继续播放{name}
    media_pause: 暂停{name}
    start: 启动{name}
    start_mowing: 启动{name}
    return_to_base: 让{name}回充
    dock: 让{name}回充
    oscillating true: 让{name}摇头
    oscillating false: 让{name}停止摇头
    is_volume_muted true: 把{name}静音
    is_volume_muted false: 把{name}取消静音
    brightness_pct: 把{name}调到{value}%
    percentage: 把{name}调到{value}%
    position: 把{name}调到{value}%
    volume_level: 把{name}调到{value}%
    temperature: 把{name}调到{value}度
    hvac_mode off: 关闭{name}
    hvac_mode: 把{name}调到{value}

  # After an action. Where there is no entry, the one above is used.
  changed_states:
    "on": 已打开
    "off": 已关闭
    open: 已打开
    closed: 已关闭
    locked: 已上锁
    unlocked: 已解锁

  time_format: "%-H:%M"
  date_format: "%-m月%-d日"
  weekdays: [星期一, 星期二, 星期三, 星期四, 星期五, 星期六, 星期日]
  verbs: ["", ""]
  sentence_gap: ""
  list_gap: "、"
  # Replies begin with these, as with names, so a slow voice prepares them.
  openings: [现在, 现在是, 是的, 不, 好的, 抱歉, 已把, 已在, 已从, 已按下, 确定要, 我找不到, 计时器已开始, 已全部取消, 闹钟已设在]

  replies:
    the: "{name}"
    the_in: "{area}的{name}"
    and: "{others}和{last}"
    or: "{others}还是{last}"
    many: "{count}个设备"
    is_in_state: "{name}现在{state}。"
    "yes": "是的，{answer}"
    "no": "不，{answer}"
    now_in_state: "{name}{state}。"
    now_at_brightness: "{name}已调到{value}%。"
    now_at_temperature: "{name}已调到{value}度。"
    now_at_percent: "{name}已设为{value}%。"
    now_at_volume: "{name}的音量已调到{value}%。"
    now_at_kelvin: "{name}的色温已调到{value}开尔文。"
    now_in_colour: "{name}的颜色已调好。"
    skipped_forward: "{name}已切到下一首。"
    skipped_back: "{name}已往回切了一首。"
    pressed: "已按下{name}。"
    sent_earlier: "这个指令之前已发给{name}，我没有重复发送。"
    tried_earlier: "之前给{name}的这个指令没有得到确认，我没有重复发送。"
    failed_earlier: "之前给{name}的这个指令失败了，我没有重复发送。"
    activated: "{name}已启动。"
    sent: "指令已发给{name}，但我无法确认结果。"
    unconfirmed: "指令已发出，但{name}没有确认。"
    unavailable: "{name}现在不可用。"
    jammed: "{name}卡住了。"
    refused: "{name}没有接受这个指令。"
    not_recorded: "我无法记录这个指令，所以没有发送。"
    home_unreachable: "我现在连不上Home Assistant。"
    bridge_down: "我现在连不上家里的设备。"
    token_refused: "Home Assistant不接受我的访问令牌。"
    not_found: "我找不到{name}。"
    not_found_there: "我在那里找不到这个设备。"
    cannot: "{name}不支持这个操作。"
    too_many: "设备太多了，我不能一次全部操作。"
    out_of_range: "数值要在{low}到{high}之间。"
    which: "{choices}？"
    which_room: "哪个房间？"
    which_of_many: "你说的是哪一个？"
    confirm_unlock: "确定要解锁{name}吗？"
    confirm_open: "确定要打开{name}吗？"
    confirm_disarm: "确定要撤防{name}吗？"
    left_alone: "好的，不动它。"
    nothing_asked: "现在没有要确认的事。"
    temperature: "现在{value}度。"
    no_temperature: "我没有那里的温度读数。"
    time: "现在是{time}。"
    date: "今天是{date}，{weekday}。"
    welcome: "不客气。"
    not_understood: "抱歉，这个我还不会。"
    not_heard: "抱歉，语音识别出了问题。"
    more: "另外{count}个"
    now_set_to: "{name}已设为{value}。"
    now_at_fan_mode: "{name}的风速已设为{value}。"
    now_playing: "{name}正在播放与“{value}”最接近的内容。"
    adjusted: "{name}已调整。"
    muted: "{name}已静音。"
    swinging: "{name}已开始摇头。"
    not_swinging: "{name}已停止摇头。"
    unmuted: "{name}已取消静音。"
    item_added: "已把{value}加到{name}。"
    item_completed: "已在{name}里划掉{value}。"
    item_removed: "已从{name}里删掉{value}。"
    nothing_found: "{name}没有找到这样的内容。"
    nothing_to_undo: "现在没有可以撤销的操作。"
    no_level: "我不知道{name}现在的数值，请说一个具体的数。"
    how_many: "要多少？"
    no_list: "我找不到这样的清单。"
    not_on_list: "{name}里没有{value}。"
    list_empty: "{name}是空的。"
    list_items: "{name}里有{value}。"
    has_value: "{name}是{state}。"
    has_quantity: "{name}的{quantity}是{value}。"
    playing: "{name}正在播放{value}。"
    weather: "现在{state}，{value}度。"
    none_is: "没有{state}的。"
    all_are: "都{state}。"
    count: "有{count}个{state}。"
    count_all: "一共{count}个。"
