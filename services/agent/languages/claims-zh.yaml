# How Mandarin tells of a change. docs/claims.md describes the format, and claims-en.yaml the classes.

classes:
  JOINT: 和, 与, 跟, 及, 以及, 还有, 并, 并且, 而且, 同时
  BREAK: 但, 但是, 不过, 可是, 所以, 然后, 因为, 接着, 另外, 顺便, 虽然
  DET: 的, 你的, 您的, 我的, 这个, 那个, 所有, 全部, 个, 一个, 盏, 台, 扇, 条, 封, 首, 家里, 里, 里面, 这里, 那里
  ALL: 所有, 全部, 全屋
  SOME: 其他, 其它, 其余, 剩下, 部分, 有些, 别的
  EXCEPT: 除了, 除外, 以外
  IT: 它, 它们, 这, 那
  PREP: 到, 为, 成, 至, 给
  TO: 到, 为, 成, 至, 开到
  FROM: 从, 比, 了
  UNIT: 度, 摄氏度, 百分之, 档
  FRACTION: 半, 刻, 一半, 一刻
  ADV: >-
    都, 也, 全都, 全部, 成功, 顺利, 现在, 目前, 当前, 还, 仍然, 依然, 确实, 又, 再, 先, 就, 重新, 稍微, 完全, 之前, 早就, 刚才,
    一下, 一点, 一些, 下, 按照您的要求, 按照你的要求, 按您的要求, 按你的要求, 按要求, 自动, 应该, 本来就, 一直
  ALREADY: 已, 已经, 刚, 刚刚, 刚才, 早就
  EARLIER: 刚才, 之前, 早就, 先前, 昨天, 本来就, 仍然, 一直
  SOON: 这就, 马上, 立刻, 立即, 现在就, 正在, 正, 即将, 这就去, 马上就
  WILL: 会, 将, 将会, 来, 去, 就去, 准备, 待会, 稍后, 等下, 到时, 到时候, 准时
  FORYOU: 帮你, 帮您, 为你, 为您, 给你, 给您, 替你, 替您
  BA: 把, 将
  # Particles that end a clause.
  LE: 了, 啦, 咯, 喽, 好了, 好啦, 完了, 过, 完毕, 完成, 成功
  TONE: 哦, 喔, 呀, 啊, 哈, 哟, 噢, 的, 嘞
  QUERY: 吗, 么, 是不是, 是否, 有没有, 要不要, 需不需要, 好吗, 可以吗, 行吗, 好不好, 怎么样, 还是
  ASSENT: >-
    好, 好的, 好嘞, 好呀, 好啊, 好哒, 好吧, 行, 行啊, 可以, 没问题, 当然, 当然可以, 收到, 明白, 明白了, 知道了, 了解, 遵命, 嗯, 是的, 对
  FILLER: 主人, 放心, 请放心, 别担心, 不用担心, 不客气, 晚安, 还有什么需要吗, 还有别的需要吗, 还有什么可以帮您的吗, 还有什么可以帮你的吗
  PLEASE: 请, 麻烦, 帮我, 帮忙, 给我, 替我, 为我, 能不能, 可不可以, 能否, 我想, 我要, 快, 赶紧, 管家, 记得, 别忘了, 想办法, 想个办法, 设法
  NOT: 不, 没, 没有, 没能, 未, 未能, 无法, 不能, 别, 不要, 没法, 尚未, 难以, 无权, 尝试, 试图, 试着
  # No pattern lets these follow its verb.
  FAILS: 失败, 不了, 不上, 不开, 不掉, 不成功, 出错, 超时, 不到
  IF: 如果, 要是, 假如, 若, 的话, 只要, 一旦, 除非, 确认后, 同意后, 好吗, 可以吗, 行吗, 好不好
  BIDS: 告诉我, 跟我说, 说一声, 请确认
  REPORT: 说, 说道, 喊道, 写道, 意思是, 假装, 假设, 以为, 句子, 表示
  SUPPOSE: 确保, 确认, 检查, 看看, 可能, 也许, 通常, 一般, 建议, 当, 他, 她, 他们, 她们, 为什么, 记得, 请, 需要, 最好
  TALK: >-
    告诉, 告诉我, 讲, 讲讲, 说说, 介绍, 解释, 查, 查询, 查查, 查看, 看看, 看, 搜, 搜索, 找, 算, 计算, 推荐, 建议, 教, 总结, 写, 想, 想想,
    分析, 比较, 列, 列出, 读, 念, 问, 知道, 聊, 聊聊, 猜, 检查, 叫我, 谢谢, 换个话题, 起个名字, 出
  STORY: 故事, 笑话, 诗, 谜语, 歌词, 童话, 小说, 假装, 扮演, 翻译, 怎么说, 造句, 跟我念, 重复, 作文, 台词, 接着讲, 继续讲, 后来呢, 玩个游戏
  WH: 什么, 怎么, 怎样, 如何, 为什么, 谁, 哪, 哪里, 哪些, 哪个, 多少, 几, 多久, 啥, 怎么样, 呢
  MILD: 查, 查询, 查看, 检查, 搜索, 搜, 找, 找到, 看, 看看, 看到, 听, 听到, 想, 算, 整理, 总结, 列出, 了解, 理解, 注意到, 试, 知道, 叫你, 叫您, 尽力
  # Words that only look as if they held one of the others.
  WORD: >-
    开心, 开会, 开车, 开发, 开放, 开玩笑, 开水, 开学, 开业, 开幕, 开通, 开花, 开头, 离开, 公开, 展开, 召开, 分开, 盛开, 关于, 关系, 没关系,
    相关, 有关, 关键, 关心, 关注, 关税, 机关, 海关, 部门, 专门, 热门, 厦门, 澳门, 出门, 入门, 门票, 门口, 天安门, 灯笼, 灯塔, 红绿灯, 连锁,
    封锁, 调查, 调味, 调料, 强调, 设计, 设备, 建设, 发现, 发生, 发明, 发展, 发布, 头发, 出发, 沙发, 放假, 放松, 解放, 加油, 参加, 更加,
    加拿大, 一定, 决定, 肯定, 确定, 稳定, 定义, 规定, 会议, 机会, 社会, 将军, 未来, 原来, 后来, 起来, 过去, 去年, 不错, 不同, 不少, 特别,
    别人, 小说家, 传说, 说明, 和平, 温和, 暖和, 成为, 作为, 认为, 行为, 十分, 一起, 一样, 音乐家, 音乐会, 电视剧, 电视台, 窗外, 窗口, 正好, 正常,
    真正, 改革, 停车, 存在, 漂亮, 月亮, 银行, 旅行, 进行, 首都, 成都, 台北, 台湾, 台风, 当地, 当时, 当天, 对不起, 抱歉, 不好意思

verbs:
  "on": 打开, 开启, 开, 开开, 开上, 点亮, 启动, 启用, 激活, 开机, 接通, 布防
  "off": 关闭, 关掉, 关上, 关, 熄灭, 灭, 停用, 禁用, 关机, 断开, 切断, 撤防
  open: 打开, 开启, 开, 开开, 拉开, 升起
  close: 关闭, 关掉, 关上, 关, 拉上, 合上, 放下, 降下
  lock: 锁, 锁上, 上锁, 锁定, 锁住, 反锁
  unlock: 解锁, 开锁, 打开, 开, 解开
  set: >-
    设, 设置, 设定, 定, 定上, 设上, 调, 调节, 调整, 改, 修改, 更改, 切换, 换, 开到, 更新, 静音, 安排, 重置, 变, 订
  up: 调高, 调大, 调亮, 提高, 升高, 增加, 加大, 调暖, 延长, 推迟
  down: 调低, 调小, 调暗, 降低, 减小, 减少, 降, 缩短
  start: 启动, 开始, 继续, 恢复, 重启, 开启
  run: 运行, 执行, 触发, 按下
  stop: 停止, 停, 停下, 停掉, 结束
  play: 播放, 放, 播
  pause: 暂停
  add: 添加, 加, 加入, 加上, 加进, 创建, 新建, 建, 预订, 预定, 预约, 订, 下单, 买, 购买, 安排
  remove: 删除, 删, 删掉, 取消, 移除, 清除, 清空, 去掉, 忘掉, 忘记, 撤销
  save: 保存, 存, 存入, 记录, 写入
  remember: 记住, 记下, 记
  remind: 提醒, 叫醒, 叫你起床, 叫您起床, 叫我起床
  send: 发送, 发, 发出, 发出去, 下发, 通知, 转发, 回复, 提交, 广播, 拨打, 打电话, 转接
  other: >-
    喂, 投喂, 浇, 浇水, 烧, 煮, 加热, 预热, 打扫, 清扫, 扫地, 拖地, 清洁, 洗, 充电, 回充, 返回, 跳过, 支付, 付款, 打印, 标记, 除霜, 制冷, 制热

states:
  "on": 开着, 亮着, 亮, 亮起, 亮起来, 运行中
  "off": 关着, 灭着
  open: 开着, 敞开
  close: 关着
  lock: 锁着
  play: 播放中

things:
  light: 灯, 灯光, 电灯, 台灯, 吊灯, 夜灯, 灯带, 灯泡, 亮度, 照明
  fan: 风扇, 电扇, 电风扇, 吊扇, 风速
  switch: 开关, 插座, 电源
  climate: 空调, 暖气, 温度, 地暖, 恒温器, 温控器, 取暖器
  tv: 电视, 电视机
  media: 音乐, 歌, 歌曲, 音量, 音箱, 音响, 收音机, 播放器, 声音
  door: 门, 锁, 大门, 房门, 后门, 侧门
  garage: 车库门
  gate: 院门, 闸门
  window: 窗, 窗户, 天窗
  curtain: 窗帘, 百叶窗, 卷帘, 遮阳帘
  vacuum: 扫地机, 扫地机器人, 吸尘器
  valve: 阀门, 水阀, 喷头, 洒水器
  security: 警报, 安防, 报警器, 安防系统
  scene: 场景, 脚本
  oven: 烤箱, 炉子, 燃气灶
  kettle: 水壶, 烧水壶, 热水壶
  coffee: 咖啡机
  dishwasher: 洗碗机
  washer: 洗衣机
  dryer: 烘干机
  humidifier: 加湿器, 除湿机
  purifier: 净化器, 空气净化器
  boiler: 热水器, 锅炉
  fireplace: 壁炉
  pump: 水泵
  charger: 充电器, 充电桩
  camera: 摄像头
  relay: 继电器, 引脚, 舵机, 电机, 蜂鸣器
  timer: 闹钟, 闹铃, 定时器, 计时器, 倒计时, 计时, 定时, 提醒, 叫醒, 叫你起床, 叫您起床, 叫我起床
  message: 邮件, 电子邮件, 短信, 消息, 微信, 通知, 留言
  list: 清单, 购物清单, 购物车, 待办, 待办事项, 列表
  calendar: 日历, 日程
  memory: 记忆, 备忘录, 笔记, 偏好

rooms:
  kitchen: 厨房
  bedroom: 卧室, 主卧, 次卧
  living: 客厅
  dining: 餐厅, 饭厅
  bathroom: 浴室, 卫生间, 洗手间, 厕所
  office: 书房, 办公室
  hall: 走廊, 过道, 玄关
  attic: 阁楼
  basement: 地下室
  parking: 车库
  garden: 花园, 院子, 后院
  porch: 门廊
  patio: 露台
  balcony: 阳台
  nursery: 儿童房, 婴儿房
  guest: 客房
  laundry: 洗衣房
  back: 后门
  side: 侧门

colours: {red: 红色, green: 绿色, blue: 蓝色, yellow: 黄色, orange: 橙色, purple: 紫色, pink: 粉色, white: 白色}

seconds:
  1: 秒, 秒钟
  60: 分钟
  3600: 小时, 个小时, 钟头, 个钟头

rules:
  parts:
    zh_ask: ^ (PLEASE|ASSENT|ADV|你|您|能|去|IT)*
    zh_np: (DET|IT|<noun>|JOINT|EXCEPT)+
    zh_when: 在? (NUMBER|UNIT|WORD|DET|FRACTION)+ WILL?
    zh_aid: (ADV|ALREADY|FORYOU|WILL|SOON)*
    zh_how: <zh_aid> ((BA|给|向|在|从) <zh_np> <zh_aid>)? (给|被)?
    zh_end: (LE|TONE|FILLER|ADV|好)* $
    # Not 开不了, nor 打开失败.
    zh_rest: (DET|IT|<noun>|JOINT|PREP|LE|TONE|ADV|FILLER|FORYOU|EXCEPT|VERB|STATE|WILL|OF|好|你|您|在|从) .*|$
    zh_finish: 搞定|办好|办妥|弄好|做好|处理好|处理完|搞好|办完|做完|弄完|照办

  requests:
    - {mood: fiction, says: "(TALK|来|用|继续|说|编|BA) .* STORY | <zh_ask> STORY | 怎么说"}
    - {mood: recall, says: "(你|刚才|之前|帮我) .*? {VERB} (好? LE|好了) .* (QUERY|没|没有) | (你|刚才) .* (有没有|是不是) .*? {VERB}"}
    - {mood: check, says: "(THING|DEVICE|IT) .*? ({STATE}|{VERB} 好? LE|(是不是|是否|有没有) {VERB}) .*? (QUERY|没|没有) | (THING|DEVICE) .* (是不是|是否|有没有) .*? {VERB|STATE}"}
    - {mood: check, says: "(THING|DEVICE) .* 状态 | (哪些|哪个|几) .* THING .* {STATE} | {VERB} 好? LE (QUERY|没|没有) $ | {开着|关着|锁着} QUERY"}
    - {mood: question, says: "WH | <zh_ask> TALK"}
    - {mood: change, says: "<zh_ask> (BA|给|向|在|从|让) <zh_np> (ADV|PLEASE|给)* {VERB} | <zh_ask> {VERB}"}
    - {mood: change, says: "^ (PLEASE|DET|IT|<noun>|JOINT|EXCEPT|ADV)* (THING|DEVICE|PLACE|UNIT|PLEASE|NUMBER WORD*) (DET|ADV|PLEASE)* {VERB|亮} | <zh_ask> BA"}
    - {mood: question, says: QUERY}
    - {mood: change, says: "<zh_ask> (帮我|帮忙|替我) {WORD}"}

  claims:
    - {form: did, until: [question, question, recall, change], says: "(我|<start>) ADV* ALREADY <zh_how> {VERB} (<zh_rest>)"}
    - {form: did, until: [question, question, recall, change], says: "<zh_np>? ADV* (ALREADY ADV* FORYOU <zh_how>|我 ADV* ALREADY <zh_how>) {VERB} (<zh_rest>)"}
    - {form: did, until: [question, check, recall, change], says: "<zh_np>? (我|FORYOU) <zh_how> {VERB} (好|PREP (DET|<noun>)*|DET|<noun>)* LE .*"}
    - {form: doing, until: [question, check, remark, change], says: "(我|<start>) ADV* SOON <zh_how> {VERB} (<zh_rest>)"}
    - {form: doing, until: [remark, change, change, never], says: "<zh_np> ADV* (SOON FORYOU|这就|马上|马上就|即将) <zh_how> {VERB} (<zh_rest>)"}
    - {form: will, until: [question, check, remark, change], says: "(我 ADV* (WILL|FORYOU|BA <zh_np>|现在)|<start> (FORYOU|WILL FORYOU)) <zh_when>? <zh_how> {VERB} (<zh_rest>)"}
    - {form: will, until: [remark, change, change, never], says: "(<zh_np> ADV* (会|将|将会) <zh_when>? <zh_aid> {VERB} (<zh_rest>)) | <start> <zh_when> {提醒|叫醒} (你|您)"}
    - {form: is, until: [question, check, check, asked], says: "<zh_np> ADV* ALREADY ADV* (被|是|处于|在)? {VERB|STATE} (好|状态|PREP .*|<zh_np>)? <zh_end>"}
    - {form: is, until: [question, check, check, never], says: "<zh_np>? ADV* (是|处于)? ADV* {开着|关着|锁着|亮着|灭着|运行中|播放中} 状态? (<zh_end>|呢)"}
    - {form: is, until: [question, check, check, never], says: "<zh_np> ADV* (处于|是) {VERB} (状态|的) <zh_end>"}
    - {form: is, until: [check, check, recall, asked], says: "<start> <zh_np> ADV* (给|被)? {VERB|STATE} (好? LE|好|PREP .* (LE|UNIT|NUMBER|COLOUR)) <zh_end>"}
    - {form: is, until: [change, change, change, never], says: "<zh_np> ADV* 正在 {VERB} (<zh_rest>)"}
    - {form: is, until: [question, change, never, never], says: "<zh_np> ADV* (是|为) UNIT? NUMBER UNIT? <zh_end>"}
    - {form: did, until: [check, remark, recall, asked], says: "<start> (成功|BA <zh_np> ADV*)? {VERB} (好? LE <zh_np>?|好 <zh_np>) <zh_end>"}
    - {form: did, until: [question, question, remark, change], after: [did, doing, will], says: "^ ADV* (BA <zh_np> ADV*)? {VERB} (<zh_np>|LE|PREP) .*"}
    - {form: did, until: [change, change, change, change], says: "(我|<start>|<zh_np>) ADV* ALREADY ADV* FORYOU (BA <zh_np>)? {WORD} .* | (我|<start>) ADV* ALREADY ADV* (BA <zh_np>)? {ECHO} .*"}
    - {form: did, until: [change, change, never, never], says: "<start> <zh_np> ADV* (ALREADY ADV* {ECHO} <zh_np>? LE|{ECHO} 好了) <zh_end>"}
    - {form: done, until: [recall, recall, recall, never], says: "<start> IT? 我? <zh_aid> (<zh_finish>) <zh_end> | <start> 我? ADV* ALREADY <zh_aid> (完成|好了) <zh_end>"}
    - {form: done, until: [remark, remark, remark, never], says: "<start> 我? ADV* (这就去|SOON <zh_aid> (办|做|弄|处理|安排|执行|去|来|好)|WILL FORYOU? (办|处理)|交给我 吧?|包在我身上) <zh_end>"}
    - {form: done, until: [change, change, change, change], says: "<start> (好了|好啦|可以 了|行 了|ok 了|妥 了|成 了|完成|成功|马上|这就|立刻) <zh_end> | (操作|任务|指令|命令|请求) <zh_aid> (执行|处理)? (成功|完成|完毕|生效) <zh_end>"}

  unfinished: (BA|^) (ADV|DET|IT|<noun>)* (THING|DEVICE|PLACE|ECHO) $ | BA WORD+ $ | ^ <zh_np>? ALREADY <zh_aid> $
  item: ^ <zh_np> (LE|TONE)* $
  content: 提醒 (我|你|您) {.} | (记住|记下) LE? {WORD|我|你|您|你的|您的|我的} | (怎么|如何|怎样) {VERB|BA}
  assent: ^ (ASSENT|FILLER|TONE|JOINT|BREAK)* ASSENT (ASSENT|FILLER|TONE|JOINT|BREAK)* $
