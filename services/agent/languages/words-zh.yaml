# The Mandarin words for the home. docs/sentences.md describes the format.
# A phrase of two or more characters is also found by its sound.
words:
  filler: >-
    上, 一下, 一下子, 下, 哈, 哦, 嘛, 啦, 咯, 嗯, 呃, 那个, 这个, 现在, 当前, 目前, 马上, 立刻, 立即, 赶紧, 赶快, 快, 快点, 先, 就, 谢谢, 请问, 管家, 去, 来,
    起来, 掉, 好, 在, 给, 楼, 层, 房间, 区域, 那, 那里, 那边, 顺便, 直接, 我的, 我们的, 我家, 咱们, 智能, 左右, 用, 个, 盏, 把它, 工作, 儿, 两边, 这会儿,
    此刻, 眼下, 这, 条, 干活, 就行, 就好, 就可以, 即可, 哎呀, 赶紧的, 辛苦了, 喽, 喔, 噢, 诶, 欸, 嘞, 哇, 咱, 那个啥, 那啥, 不好意思, 乖, 行了, 得了, 给它,
    一遍, 严, 严实, 紧, 来着, 对了, 顺手, 早上好, 晚上好, 还不够, 定时, 不看了, 不听了, 不吹了, 给孩子, 实际, 就够了, 地方, 系统, 哎, 唉, 谢啦, 谢了, 多谢,
    谢谢啦, 谢谢了, 比现在, 那档, 那一档, 出来, 咧, 麻溜, 麻溜的, 麻烦了, 拜托了, 赶快的, 一声, 哟, 嘿, 耶, 吼, 嗐, 哇塞, 救命, 天哪, 我的天, 妈呀, 哎哟,
    哎呦, 唔该, 感恩, 齁, 撒, 噻, 哩, 一哈, 哈子, 一下下, 那些, 这些, 整个, 重新, 总共, 根本, 简直, 那个啥子, 上头, 上面, 上边, 就得, 就成, 就是了, 就要得,
    就行啦, 就好了, 就行了, 就可以了, 赶忙, 抓紧, 立马, 快点儿, 快些, 差不多了, 可以了, 各, 此时, 起, 住, 拢, 严严实实, 这台, 这道, 这支, 这部, 这床, 这间,
    这套, 那套, 这组, 那组, 这只, 那只, 这扇, 这幅, 那幅, 这首, 那个什么, 那块儿, 那块, 高头, 啰, 好嘞, 牢, 浓度, 墙上, 听听, 给我听, 给我听听, 辛苦, 要买的,
    朝, 下子, 那圈, 这圈, 这阵儿, 这阵子, 两处, 透气, 还得, 那儿, 就中, 叫啥来着, 那个叫啥来着, 选的是, 选的, 那什么, 那排, 那对, 这时候, 这块儿, 有劳了, 里,
    里面, 里边, 里头, 内, 头, 里边儿, 小管家, 给娃, 透透气, 提前, 挨个, 侬, 哒, 那一圈, 这一圈, 叻, 不好听, 不好看, 给妈, 给爸, 俺的
  filler one: 的
  filler hails: 你, 您, 啊, 呀
  filler spent: 完, 够了
  filler first: 好了
  please: >-
    请, 请你, 麻烦, 麻烦你, 劳驾, 帮我, 帮忙, 帮, 给我, 替我, 为我, 我要, 我想, 我想要, 我想让你, 吧, 呗, 好吗, 好不好, 好么, 可以吗, 行吗, 行不行, 能,
    能不能, 能否, 可以, 可不可以, 记得, 别忘了, 不要忘了, 该, 帮个忙, 帮帮忙, 拜托, 受累, 好伐, 求求你, 方便的话, 辛苦你, 我希望, 麻烦您, 好吧, 成吗, 可好,
    方便, 有劳, 有劳你, 劳烦, 劳烦你, 烦请, 请您, 我想让, 帮咱, 给咱, 给俺, 能帮我, 麻烦帮我, 好不, 行不, 中不, 可以不, 能否帮我, 有空的话, 可以的话, 我需要,
    嘛, 帮手, 帮我们, 给我们, 帮他, 帮她, 帮下忙, 帮一下忙, 可以麻烦你, 能麻烦你, 麻烦一下, 麻烦帮忙, 请帮忙, 能不能麻烦你, 可不可以麻烦你, 要不, 不如,
    好不啦, 好嘛, 行么, 成不, 可以么, 帮婆婆, 帮外婆, 帮奶奶, 帮爷爷, 帮外公, 帮姥姥, 帮妈妈, 帮爸爸, 帮妈, 帮爸, 帮孩子, 帮宝宝, 要得不, 辛苦, 阿能, 中不中,
    成不成, 得不得, 劳您驾
  please valued: 好了
  # Recognisers often write 百 for a 把 that opens a sentence.
  order please first: 百
  order please: 把, 将
  order please sends: 让, 叫, 喊, 请, 派
  order: >-
    调, 调节, 调整, 设置, 设定, 设, 改, 换, 变, 弄, 切, 切换, 拉, 开始, 转, 回到, 播放, 放, 进入, 往, 整, 选, 选择, 压, 打, 定, 提, 拧, 拨, 搞, 换回, 切回,
    调回, 改回
  order implies=media: 看
  to: 到, 为, 成, 至
  order to: >-
    开到, 开成, 打到, 开至, 定在, 定到, 定成, 定为, 设在, 保持在, 控制在, 提到, 拉到, 关到, 放到, 烧到, 调去, 开去, 转去, 整到, 弄到, 拧到, 推到, 开在, 调在,
    抬到, 限制到, 限到, 干到, 切去
  order valued: 搁, 留, 停在, 保持, 维持, 放在, 摆到, 要, 还是用, 吹, 抬到, 走, 只要
  link any: 有, 还有
  link: 着, 是, 还, 处于, 状态, 已, 已经, 还有, 还剩, 一共, 正在, 剩, 洗完, 洗好
  link dated: 今天, 最近, 今儿, 今儿个
  done: 了, 好了
  "not": >-
    别, 不要, 不用, 不必, 先别, 不许, 不准, 甭, 不, 不需要, 无需, 千万别, 算了, 还是算了, 不想, 我不想, 我不要, 不要了, 犯不着, 不必了, 不能, 不可以, 无须,
    不是要, 莫, 别介, 拉倒吧, 拉倒, 少给我, 可别, 我反悔了, 反悔了
  and: >-
    和, 跟, 与, 及, 以及, 还有, 然后, 再, 并, 并且, 接着, 同时, 顺便, 之后, 另外, 完了, 完了再, 接下来, 随后, 顺带, 顺带着, 捎带, 捎带着, 顺道, 再加上, 加上,
    外加, 连同, 完事儿, 完事
  too: 也, 也是, 也一样, 也要, 同样, 一起, 同理, 照样, 一道, 也一道, 同样的, 也这样, 也那样, 也照这样, 也设成这样, 也调成这样, 也别落下
  too please: 一块, 一块儿, 一并, 也一起
  about: 呢
  fix: >-
    不对, 不是, 哦不, 啊不, 不不, 不, 错了, 说错了, 我说错了, 我是说, 我说的是, 等等, 等一下, 应该是, 不是这个, 不是那个, 算了, 不要了, 不用了, 啊不是,
    哦不是, 不不不, 讲错了, 搞错了, 口误, 哦不对, 啊不对, 说反了, 等下, 稍等, 慢着, 且慢, 不对不对, 错了错了, 说岔了, 弄错了, 应该说, 我的意思是, 讲错, 说错,
    弄反了, 不行, 啊呸, 呸, 不成, 哎不, 哎不对, 哎不是, 欸不对, 欸不要, 哦不要, 哎不行, 不不对, 嘴瓢了, 不是啦, 不对啦, 哎呀不对, 哎呀不是, 等一等, 讲错啦,
    说错啦, 开错了, 关错了, 调错了, 不对要
  fix to: 改成
  fix filler: 呃, 嗯
  fix first: 是, 还是
  except: 除了, 除, 不包括, 除开, 不是
  except keep: 只留, 留着, 但是, 保留, 就留, 不过, 光留, 只剩, 单留
  besides: 以外, 之外, 外
  besides keep: >-
    除外, 留着, 保留, 不算, 别关, 不要关, 不用关, 别动, 不用, 不用开, 不要开, 别开, 不要动, 不用动, 不动, 不关, 别管, 不用管, 先留着, 甭动, 甭关, 甭开, 莫关,
    莫动, 莫开, 留到, 先别关, 先别动, 就别关了, 不用关了, 别关了, 继续开着, 别拉, 不用拉, 不要拉, 不拉, 别锁, 不用锁, 留下
  all: >-
    所有, 全部, 全, 都, 全都, 每个, 通通, 统统, 都要, 全要, 其他, 其它, 其余, 别的, 剩下的, 一个不留, 一律, 全数, 一个不落, 三个都, 有一个算一个, 每一个,
    每一盏, 每盏, 每台, 每一台, 每扇, 每道, 三台, 三个, 三盏, 各屋, 各个, 统一
  all two: 两个都, 两台都, 两盏都, 两边都, 两台, 两盏, 两扇, 两个, 俩, 俩都, 两部, 两道, 两把, 两条, 两幅, 两层, 两幅都, 两只, 两支
  det single: 其中一个, 其中一边, 其中一盏, 其中一台, 其中一扇, 一边, 一侧, 一扇, 一盏, 一台, 一幅
  one: 那个, 那盏, 那台, 这个, 那部, 那把, 那扇, 那间, 那床, 那支, 那条, 那道, 那屋, 那架
  refer=it: 它, 这个, 那个, 刚才那个, 刚才的
  refer=it plural: 它们
  refer=other: >-
    另一个, 另外一个, 另一盏, 另外那个, 另一台, 另外一盏, 另外的, 另一边, 另一扇, 另外一边, 另外一台, 另一幅, 另外一幅, 另外一扇, 另一头,
    另外那台, 另外那盏, 另外那扇, 另外那边, 另外那只, 另外那幅, 另外那部, 另一只, 另一部, 另外一只, 剩下那个, 剩下那台, 剩下那盏
  refer=again: 再, 再来, 再来一次, 更, 还要, 继续
  pick=1: 第一个, 前一个, 前面的
  pick=2: 第二个
  pick=3: 第三个
  pick=last: 最后一个, 后一个, 后面的
  scope=here: >-
    这里, 这儿, 这边, 这个房间, 这屋, 屋里, 房间里, 房间, 这间, 这间屋, 这间屋子, 这间房, 这屋子, 这个屋, 屋头, 我这间, 我这屋, 我这儿, 我这里, 我这边,
    这个屋头, 屋子里, 屋子, 我房间, 我屋, 我屋里, 我的房间
  scope=floor: 这层, 这一层, 这层楼, 本层
  scope=home all: >-
    家里, 全屋, 全家, 整个家, 全宅, 家中, 所有房间, 每个房间, 其他房间, 其它房间, 别的房间, 其余房间, 楼上楼下, 上下两层, 里里外外, 整间房子, 整间家,
    整个房子, 整栋
  scope=outside: 室外, 外面, 户外, 外边, 外头, 外边儿, 屋外, 外面儿
  scope=inside: 室内

  # `ajar` is on, open or unlock, and `shut` is off, close or lock, whichever the device can do.
  verb=ajar order: 开, 打开, 开启, 开开, 开一开, 开起, 打着, 开回来, 开上, 开回去
  verb=shut order: 关, 关闭, 关掉, 关上, 关好, 关一关, 闭, 关起来, 关严, 关到, 关起, 拧上, 关死, 关紧, 关回去, 关拢, 关掉算了, 关了算了, 关脱
  verb=on order: >-
    点亮, 开机, 激活, 启用, 通电, 亮起来, 吹, 转起来, 点上, 通上电, 接通, 点起来, 烧上, 转, 烧, 跑, 抽, 转上, 通一下电, 通下电, 插上, 吹起来, 吹上, 热上,
    开亮, 来个, 给个, 安排上, 插上电, 开个机
  verb=water order: 浇, 浇浇
  verb=off order: >-
    熄, 熄灭, 灭, 关机, 断电, 熄掉, 灭掉, 断开, 掐掉, 拔掉, 断一下电, 断下电, 关个机, 不用开着了, 不用亮着了, 不用再开着了, 电断了, 电断掉, 别转了, 别吹了,
    不要吹了
  verb=on link: 亮, 亮着, 在转, 转着
  verb=clean link: 在扫, 在扫地, 在拖地, 在打扫
  verb=dock link: 在充电
  verb=resume link: 在放, 在播, 在播放
  verb=on order kind=light broad mass: 亮灯, 来点灯光
  verb=ajar link: 没关, 没有关, 没关好, 没关上, 没关掉, 忘关, 忘了关, 忘记关, 没关严, 没关紧, 没关拢, 没关严实, 开起的, 亮起的, 还没关, 开着的
  verb=shut link: 没开, 没有开, 没打开
  verb=lock link: 锁着
  verb=unlock link: 没锁, 没有锁, 没上锁, 没锁好, 忘锁, 忘了锁, 忘记锁, 没锁上, 没锁住, 还没锁
  verb=open link: 敞着, 敞开, 敞开着
  verb=toggle order: 切换开关
  verb=on order prop=swing: 摇头, 摆头, 摆风, 左右摇头, 左右摆风, 摇起来, 摇一下头, 摇起头来
  verb=off order prop=swing: 别摇头, 不要摇头, 不用摇头, 别摆头, 不要摆头, 别摇了, 别摇头了, 不要摇头了, 不用摇头了
  verb=open order: 拉开, 升起, 卷起, 撑开, 撑起来, 展开, 伸出去, 放出去, 升上去, 卷上去, 摇上去, 扯开, 放出来, 伸出来, 升到顶, 卷到顶
  verb=close order: >-
    拉上, 拉住, 合上, 放下, 降下, 拉下, 闭合, 拉严, 拉好, 遮上, 落下, 拉严实, 拉拢, 合拢, 拉死, 合起来, 合起, 放下来, 降下来, 拉下来, 摇下来, 遮起来, 挡上,
    拉紧, 放到底, 拉到底, 扯上, 降到底
  verb=lock order: 锁, 锁上, 锁好, 上锁, 反锁, 锁死, 锁紧, 锁住, 锁起, 锁锁好, 锁起来, 上个锁, 上一下锁, 落锁
  verb=unlock order: 解锁, 开锁, 解一下锁, 解个锁, 开一下锁, 开个锁, 解开
  verb=start order: 启动, 开始, 走起, 出来干活, 开工, 开干, 出去干活
  verb=run order: 运行, 执行, 触发, 切到, 切换到, 切换成, 进入, 换成, 换到, 走起, 来个, 来一个, 安排上, 跑一下, 跑, 整上
  verb=stop order: 停, 停止, 停下, 停掉, 结束
  verb=pause order: 暂停, 按暂停, 按个暂停, 按下暂停, 暂停一会儿, 暂停一会
  verb=pause order implies=media: 停止播放, 别放了, 不要放了
  verb=resume order: 继续, 恢复, 播放, 接着放, 继续播放, 恢复播放, 继续播, 接着播, 接到放, 接着唱, 接着演, 继续放, 接着看, 继续看
  verb=resume order loose: 放
  verb=next order: >-
    下一首, 跳下一首, 下一曲, 下一个, 下一集, 切歌, 换一首, 换首歌, 跳过, 下首歌, 听下一首, 换下一首, 切下一首, 切一首, 换歌, 跳过这首, 下一个节目,
    跳到下一首, 放下一首, 放下一个, 播下一个, 切首歌
  verb=previous order: 上一首, 上一曲, 上一个, 上一集, 前一首, 重播, 退回上一首, 回到上一首, 退回上一个, 倒回上一首, 放回上一首, 放上一个, 播上一个
  verb=mute order: 静音, 消音, 静个音, 静一下音, 静下音, 按静音
  verb=unmute order: 取消静音, 解除静音, 别静音, 别静音了, 不要静音, 恢复声音, 声音恢复, 关闭静音, 关掉静音
  verb=dock order: >-
    回充, 回去充电, 回窝, 回充电座, 回基站, 回桩, 归位, 返回基站, 返回充电座, 回充电桩, 去充电桩, 去充电座, 回到充电座, 回到基站, 回到充电桩, 别扫了
  verb=dock order loose: 充电, 回去, 返回, 回, 回家, 收工, 回去歇着, 基站, 充电座, 充电桩
  verb=clean order loose: 吸, 拖, 收拾, 过一遍
  verb=clean order: >-
    清扫, 清洁, 打扫, 扫地, 扫, 拖地, 吸尘, 清理, 扫一下地, 扫一扫, 扫扫, 拖一拖, 拖拖地, 扫扫地, 吸一吸, 搞卫生, 搞一下卫生, 搞下卫生, 打扫卫生, 做卫生,
    扫一哈地, 扫下地, 扫个地, 扫一遍, 拖一遍, 拖下地, 拖一下地, 拖个地, 吸下尘, 吸个尘, 吸一下尘, 地扫, 继续扫, 接着扫
  verb=start order kind=mower broad: 割草, 除草, 修剪, 剪草, 割一下, 割一下草, 割下草, 修草坪, 割割草, 剪一下草, 修一下草坪, 割, 割一割
  verb=press order: 按, 按下, 点击, 点一下
  verb=locate order: 找一下, 找找, 响一声, 叫一声, 响一下, 定位, 出个声
  verb=restart order: 重启, 重新启动, 重开
  verb=feed order: 喂, 喂食, 投喂, 出粮, 放粮, 加粮, 加, 添, 加餐, 加个餐
  verb=arm order: 布防, 设防
  verb=disarm order: 撤防, 解除
  verb=undo order: >-
    撤销, 撤回, 还原, 恢复原样, 改回去, 改回来, 调回去, 调回来, 变回去, 取消刚才的操作, 撤销刚才的操作, 撤销上一步, 恢复原状, 恢复刚才的, 撤回刚才的操作,
    恢复成刚才那样, 恢复到刚才, 改回刚才的, 恢复原来的, 改回原来的, 调回原来的, 回到刚才那样, 撤销刚刚那个, 撤销刚才那个, 撤销刚才那一步, 撤销刚才的,
    撤销刚刚的, 取消刚刚那个, 取消刚才那个, 取消刚才的, 取消刚刚那个动作, 取消刚刚的操作, 撤销刚刚的操作, 调回刚才那样, 调回原来那样, 改回原来那样,
    改回刚才那样, 恢复原来那样, 调回刚才的, 恢复成原来的, 恢复到原来的, 变回原来的, 恢复到之前, 撤回刚才的, 撤回刚才那个, 撤回上一步, 复原, 换回去, 换回来,
    弄回去, 改回原本的, 取消刚刚的动作, 调回之前的, 退回去, 拉回去, 拉回来, 恢复, 恢复到刚才那样, 恢复到原来那样, 复原上一步, 恢复原来的样子, 撤回刚才那步,
    取消刚才那步
  verb=home link: 在家, 回来, 到家, 回家
  verb=away link: 不在家, 出门, 出去
  verb=detected link: 检测到, 检测到有人, 检测到人, 触发, 感应到, 感应到人
  # `hoist` closes a curtain, and opens what rolls up.
  verb=hoist order: 拉起, 拉上去
  verb=furl order: 收起, 收回, 收回来, 收回去, 收, 收上去

  prop=brightness: 亮度
  prop=colour: 颜色, 色彩
  prop=kelvin: 色温, 颜色温度, 色调
  prop=temperature: 温度, 气温, 室温, 水温
  prop=target: 设定温度, 目标温度, 设定的, 设置的, 设的, 调的, 定的, 设的湿度, 设定在, 设定的湿度, 设的是, 设定是, 设置的是
  prop=volume: 音量, 声音, 声, 声儿, 动静
  prop=speed: 风速, 速度, 风量, 风力, 风, 档位, 转速
  prop=position: 位置, 开度, 开合度
  prop=swing: 摇头, 摆头, 摆风
  prop=humidity: 湿度, 目标湿度, 设定湿度
  prop=mode: 模式, 信号源, 输入源, 灯效, 档, 输入, 吸力, 讯号源, 信号, 来源
  prop=battery: 电量, 电, 电池
  prop=power: 功率
  prop=energy: 用电量, 耗电量, 发电量
  prop=illuminance: 光照, 照度
  prop=carbon_dioxide: 二氧化碳
  prop=pm25: 空气质量
  prop=pressure: 气压
  dir=up order: >-
    调高, 调大, 提高, 升高, 增大, 增加, 加大, 加, 升, 上调, 放大, 开大, 开高, 往上调, 往上, 往上提, 往高, 往高了, 往大了, 抬高, 拉高, 加高, 提一提, 推高,
    调高多, 开猛, 加多, 升回去, 升回来, 添, 多开, 往上收
  dir=down order: >-
    调低, 调小, 降低, 减小, 减少, 减, 降, 下调, 关小, 开小, 开低, 往下调, 往下, 往低, 往低了, 往小了, 压低, 拉低, 收小, 降回去, 降回来, 往下落, 往回合,
    往回收, 往回关
  dir=up prop=brightness order: 往亮了, 往亮里, 提亮
  dir=down prop=brightness order: 往暗了, 往暗里, 压暗
  dir=up order size=small: 多开一点, 多开点, 开多一点, 开多点
  dir=up: 大, 高, 强, 猛
  dir=down: 小, 低, 弱, 少
  dir=up prop=brightness: 亮, 亮堂
  dir=down prop=brightness: 暗
  dir=up prop=temperature: 暖和, 暖, 热
  dir=down prop=temperature: 凉快, 凉, 冷
  dir=up prop=temperature order: 升温
  dir=down prop=temperature order: 降温
  dir=up prop=volume: 大声, 响, 大点声, 大点儿声, 大点儿声儿, 大点声儿, 声音响
  dir=down prop=volume: 小声, 轻, 小点声, 小点儿声, 小点儿声儿, 小点声儿
  dir=up prop=speed: 快
  dir=up prop=speed order: 调快, 开快
  dir=up prop=speed order size=small: 转快点, 转快些, 吹快点, 开快点, 调快点, 转快点儿
  dir=down prop=speed: 慢
  dir=down prop=speed order: 调慢, 开慢
  size=small: >-
    一点, 一点点, 一些, 点, 些, 稍微, 稍, 一档, 一格, 一丢丢, 丢丢, 一点儿, 点儿, 稍稍, 略微, 那么一点, 那么一点点, 一小点, 一丁点, 一级, 一挡, 少少, 点点
  size=large: 很多, 多一些, 许多
  unit=percent: 百分之, 百分比, 趴, 巴仙
  unit=degrees: 度, 摄氏度, 华氏度
  unit=kelvin: 开尔文, k
  unit=count: 份, 次, 勺, 格, 杯, 颗, 粒, 顿, 份儿, 勺子, 壶
  unit=gear: 档, 挡
  unit=minutes: 分钟
  unit=seconds: 秒, 秒钟
  unit=grams: 克
  unit=millilitres: 毫升
  unit=other: 安, 安培, 厘米, 公分, 瓦, 升
  number=0.5 det: 半
  level=100: 十成, 最大, 最高, 最强, 最快, 最大档, 最高档, 满档, 最猛, 最响, 最大声, 百分百
  level=100 prop=brightness: 最亮, 有多亮开多亮, 全亮
  level=100 order: 拉满, 开满, 调满, 拉到顶, 调到顶, 开到顶, 开到头, 调到头, 开足, 加满, 顶到头, 顶满, 给满
  level=50: 二分之一, 一半, 半, 五成
  level=75: 四分之三
  level=67: 三分之二
  level=33: 三分之一
  level=25: 四分之一
  level=10: 一成, 十分之一
  level=20: 两成, 二成, 五分之一
  level=30: 三成, 十分之三
  level=40: 四成, 五分之二
  level=60: 六成, 五分之三
  level=70: 七成
  level=80: 八成, 五分之四
  level=90: 九成
  level=1: 最小, 最低, 最弱, 最慢, 最小档, 最低档
  level=1 prop=brightness: 最暗
  filler wholly: 完全
  mode=low level=33: 低速, 低风, 低档, 小风, 低, 微风, 弱风
  mode=medium level=66: 中速, 中风, 中档, 中等, 中
  mode=high level=100: 高速, 高风, 高档, 大风, 高, 强风
  mode=heat: 制热, 暖风, 热风, 取暖
  order to mode=heat: 切到暖气, 切成暖气, 换成暖气, 调到暖气, 调成暖气, 转暖气
  mode=cool: 制冷, 冷风
  order to mode=cool: 切到冷气, 切成冷气, 换成冷气, 调到冷气, 调成冷气, 转冷气
  mode=auto: 自动, 自动挡, 自动档
  mode=dry: 除湿, 抽湿
  mode=fan_only: 送风, 通风, 只送风, 仅送风, 只吹风, 光送风
  mode=eco: 节能, 省电
  mode=sleep: 睡眠
  mode=away: 离家
  mode=home: 在家, 居家
  mode=night: 夜间
  white=1900: 烛光
  white=2700: 暖光, 暖白, 暖色, 暖白光, 暖白色, 暖色调, 黄光
  white=4000: 冷光, 冷白, 冷色, 冷白光, 中性光, 自然光, 冷色调
  white=6500: 日光, 正白光, 正白, 白光
  colour=white: 白色
  colour=red: 红色, 红光, 红, 大红色, 正红色
  colour=green: 绿色, 绿光, 绿
  colour=blue: 蓝色, 蓝光, 蓝
  colour=yellow: 黄色, 黄
  colour=orange: 橙色, 橘色, 橘黄色
  colour=purple: 紫色, 紫
  colour=pink: 粉色, 粉红色, 粉红
  colour=cyan: 青色
  colour=brown: 棕色, 褐色
  colour=gold: 金色

  felt: >-
    我觉得, 感觉, 我感觉, 觉得, 实在, 真, 也, 死了, 怎么, 我, 啥也, 什么都, 光线, 空气, 吹得, 字, 咋, 老, 要, 快, 被, 我快被, 都快, 快要, 好像, 有够, 真的,
    真是, 觉着, 我觉着
  excess: >-
    太, 好, 很, 挺, 特别, 非常, 超, 有点, 有点儿, 有些, 这么, 死了, 死人了, 死我了, 得不行, 得受不了, 得慌, 得要命, 得要死, 得睡不着, 得震耳朵, 得晃眼, 得很,
    得我头疼, 得头疼, 得看不清, 得看不见, 贼, 巨, 超级, 忒, 过头, 受不了, 要命, 老, 爆了, 炸了, 化了, 疯了, 透了, 极了, 到爆, 到不行, 到睡不着, 到受不了,
    得来, 得厉害, 得够呛, 够呛, 蛮, 怪, 相当, 特, 贼拉, 有够, 过头了, 得遭不住, 惨了, 得难受, 死个人, 十分, 得我不行, 有一点
  excess to: 得, 到
  wish dir=up prop=brightness: >-
    太暗, 太黑, 好暗, 好黑, 有点暗, 有点黑, 有点儿暗, 看不清, 看不见, 不够亮, 这么暗, 这么黑, 光线太暗, 黑漆漆, 黑得看不见, 暗得看不清, 暗得不行, 黑乎乎,
    黑咕隆咚, 黑灯瞎火, 来点光, 来点亮, 伸手不见五指, 光线不够, 光线不好, 光线不足, 一片漆黑, 乌漆嘛黑, 看不到, 看不清楚, 啥都看不到, 什么都看不到,
    啥都看不见, 什么都看不见, 啥也瞅不着, 瞅不着, 瞅不见, 看不着, 黢黑, 墨墨黑, 黑麻麻, 黑了吧唧, 黑黢黢, 黑洞洞, 黑不溜秋, 乌漆墨黑, 漆黑, 暗暗的, 摸黑,
    真黑, 真暗, 给个亮, 来个亮, 给点亮, 给点光
  wish dir=up prop=brightness size=small: 有点太暗, 有点儿太暗, 有些太暗
  wish dir=down prop=brightness size=small: 有点太亮, 有点儿太亮, 有些太亮
  wish dir=down prop=brightness: 太亮, 好亮, 有点亮, 刺眼, 太刺眼, 有点刺眼, 好刺眼, 晃眼, 光线太亮, 亮得刺眼, 亮得不行, 晃眼睛, 刺眼睛, 亮瞎, 扎眼, 闪瞎
  wish dir=up prop=temperature: >-
    太冷, 好冷, 有点冷, 有点儿冷, 有点凉, 我冷, 我好冷, 我有点冷, 冷死, 冻死, 冻死我, 不够暖和, 这么冷, 很冷, 我很冷, 冷得受不了, 冷得不行, 冷得慌, 冷得发抖,
    冻坏, 我冷得受不了, 我冷得不行, 冷飕飕, 手脚冰凉, 冷飕飕的, 凉飕飕, 冻僵, 冻手, 不够暖, 不够热
  wish dir=down prop=temperature: >-
    太热, 好热, 有点热, 有点儿热, 我热, 我好热, 我有点热, 热死, 热死我, 不够凉快, 这么热, 很热, 我很热, 热得受不了, 热得不行, 热得慌, 热得冒汗, 热坏,
    我热得受不了, 我热得不行, 像蒸笼, 跟蒸笼似的, 不够凉, 不够冷
  wish dir=down prop=volume: 太吵, 好吵, 有点吵, 太响, 太大声, 吵死, 吵得受不了, 吵得不行, 吵得慌
  wish dir=up prop=volume: 听不清, 听不见, 太小声, 小得听不清, 小得听不见, 听不着, 听不到, 听不清楚, 听不太清, 听不大清, 听不太到
  wish dir=down: 太大, 太高, 太快, 有点大, 太猛, 太强, 老大了
  wish dir=up: 太小, 太低, 太慢, 有点小, 太弱, 不够大, 不够快
  wish plain dir=up: 小, 慢
  wish plain dir=down prop=humidity: 潮, 潮湿
  wish plain dir=up prop=humidity: 干, 干燥
  wish plain dir=down: 大, 快
  wish plain dir=down prop=volume: 吵, 响, 大声, 闹, 炸, 闹腾, 震
  wish plain dir=down prop=temperature: 热, 闷热
  wish plain dir=up prop=temperature: 冷, 凉, 冻
  wish plain dir=down prop=brightness: 亮, 刺眼, 晃眼
  wish plain dir=up prop=brightness: 暗, 黑, 昏暗
  wish plain dir=up prop=volume: 小声, 轻

  # After a word of `please`, this ends a request and not a question.
  query: 吗, 么, 没, 没有, 伐, 一下不, 冇, 没得
  ask=is: 是不是, 是否, 看看, 看一下, 检查, 确认, 瞧瞧, 瞅瞅, 看下, 查下, 查查, 查一下, 看哈, 确认一下
  ask=is any: 有没有, 有没得, 有木有, 还有没有
  ask=is verb=ajar: 开没开
  ask=is verb=shut: 关没关
  ask=is verb=lock: 锁没锁
  ask=is verb=home: 在不在家
  ask=is kind=person broad any: 有人, 有没有人
  ask=what: >-
    什么, 怎么样, 如何, 怎样, 咋样, 查一下, 查询, 查看, 告诉我, 什么状态, 的状态, 开着还是关着, 是开还是关, 情况, 看看, 看一下, 念, 念念, 读一下, 说说,
    报一下, 啥, 有些什么, 有些啥, 都有什么, 都有啥, 都有些什么, 都有些啥, 还有啥没买, 还有什么没买, 百分之多少, 百分之几, 还要买啥, 还要买什么, 要买什么,
    报一遍, 念一遍, 读一遍, 报报, 念一下, 都记了啥, 记了什么, 还有什么要买, 看下, 查下, 瞅瞅, 瞧瞧, 啥子, 有些啥子, 有哪些东西, 还剩哪些, 还有哪些,
    还有什么事儿, 还有什么事, 还有什么没做, 还有啥没做, 还有啥事, 都记了点儿什么, 记了些什么, 记了些啥, 都记了些什么, 记了啥, 写了什么, 写了啥, 都写了啥,
    有什么东西, 有啥东西, 有哪些, 啥情况, 什么情况, 还剩什么, 还剩啥, 要买啥, 要买些什么, 要买哪些, 读, 还差哪些东西, 还差什么, 还差啥, 都有啥要买的,
    有啥要买的, 有什么要买的, 高不高, 还剩哪些事, 还有哪些事, 多重, 记了哪几样, 还剩哪几样, 有哪几样, 有哪些事, 有啥玩意儿
  ask=which: >-
    哪些, 哪个, 哪几个, 哪盏, 哪扇, 什么, 哪台, 哪个屋的, 哪个房间的, 哪屋, 哪间, 哪把, 哪部, 哪种, 哪, 哪几, 哪一, 哪里, 哪儿, 哪些个, 哪几台, 哪几盏,
    哪几扇, 哪道, 哪一道
  ask=which kind=person broad: 谁
  ask=which kind=person broad verb=home: 有谁在, 都有谁在, 谁在家, 都谁在家, 都有谁在家
  ask=count: 多少, 几, 几个, 几盏, 几扇, 几台, 多少个, 多少盏, 多大, 多高, 好多, 好大, 几部, 几道, 多少台, 多少扇, 几安, 几档, 几多, 多少瓦
  ask=count link: 还有多少, 还剩多少, 还剩好多, 还有好多, 剩多少
  ask=where: 在哪, 在哪里, 在哪儿, 人呢, 位置是什么, 去哪了, 在什么地方
  ask=what prop=temperature: 多少度, 几度, 多冷, 多热, 冷不冷, 热不热, 好多度, 几多度
  ask=what prop=target: >-
    设了几度, 设了多少度, 定了几度, 定了多少度, 调了几度, 调了多少度, 开了几度, 开了多少度, 开的几度, 开的多少度, 设几度, 设多少度, 设的多少度, 设的几度,
    定的多少度, 定的几度, 调的多少度, 调的几度, 开的好多度, 开几度, 开多少度, 设定多少度, 设定几度, 设定多少湿度, 设的多少湿度, 定在几度, 定在多少度,
    设在几度, 设在多少度
  ask=what prop=humidity: 潮不潮, 湿不湿, 干不干, 湿度大不大, 湿度高不高
  ask=what prop=brightness: 多亮
  ask=what prop=remaining: >-
    还要多久, 还有多久, 还剩多久, 还剩几分钟, 还要几分钟, 还有几分钟, 还要多长时间, 还剩多少时间, 还得多久, 还得多长时间, 还得几分钟, 还有多长时间,
    还剩多长时间, 还要洗多久, 还要烘多久, 还要转多久, 多久能好, 多久结束, 多久洗完, 还有几分钟结束, 还有多久结束, 什么时候好, 什么时候结束, 还差几分钟,
    还差多久, 还得多大会儿, 还要多少时间, 剩几分钟, 剩多久, 剩多少时间, 还要洗好久, 还要好久, 还有好久, 还要多少分钟, 还剩多少分钟, 还有多少分钟, 还有多少时间,
    啥时候好, 啥时候洗完, 什么时候洗完, 还有多久洗完, 还有多久好, 还要多久才好, 还要多久洗完
  ask=what prop=position: 开了多少, 开了百分之多少, 开了多大, 开了百分之几, 开了几成, 开着多少
  ask=what prop=playing: >-
    在放什么, 在播什么, 放的是什么, 这是什么歌, 在放什么歌, 播放什么, 正在放什么, 正在播什么, 在放啥, 演的啥, 演的什么, 在演什么, 播的是哪首, 放的是哪首,
    播的什么, 放的什么, 在播啥, 演啥, 演什么, 在演啥, 在演啥子, 放啥, 放什么, 播什么, 播啥, 在播哪一部, 在放哪首, 放的啥, 播的啥, 放的是啥, 播的是什么,
    放的什么歌, 在放啥歌, 在唱什么, 这是啥歌, 在播什么节目, 在放什么曲子, 演的是什么, 演的是啥, 播的是啥, 在放什么节目, 放的是什么曲子, 放的是什么歌,
    放的是哪首歌, 正放啥, 正放什么, 正播什么
  ask=what kind=weather broad: 天气, 什么天儿, 啥天儿, 天儿怎么样, 天儿咋样
  ask=what prop=energy: 多少度电, 几度电, 用了多少度电, 发了多少度电, 发了几度电, 用了几度电, 用了多少电, 发了多少电
  ask=what prop=mode: 是制冷还是制热, 是制热还是制冷

  # Mandarin does not mark the plural, so these mean all of a place's.
  kind=light broad mass: 灯, 灯光, 电灯, 照明, 等, 灯儿
  kind=light mass: 灯泡
  kind=light mass exact: 灯带, 灯条, 灯笼, 灯串
  kind=indicator: 指示灯, 状态灯
  kind=fan broad mass: 风扇, 电扇, 电风扇, 扇子
  kind=switch mass: 开关, 插座, 插头, 排插, 单火开关, 零火开关, 墙壁开关, 智能开关, 智能插座, 通断器, 继电器, 左键, 右键, 中键
  kind=climate mass: 空调, 暖气, 温控器, 恒温器, 冷气
  kind=climate mass exact: 地暖, 地热
  kind=water_heater: 热水器
  kind=humidifier: 加湿器, 除湿机, 除湿器
  kind=media broad: 媒体, 音乐, 歌, 歌曲, 播放器, 媒体播放器, 节目, 视频
  kind=tv broad: 电视, 电视机
  kind=speaker: 音箱, 音响, 扬声器
  kind=door broad: 门, 锁, 门锁
  kind=door broad room=entry: 大门, 前门, 入户门, 家门
  kind=garage broad: 车库门
  kind=gate broad: 院门, 院子门
  kind=curtain broad mass: 窗帘, 帘子, 帘, 窗帘儿
  kind=curtain mass: 布帘
  kind=curtain mass exact: 纱帘
  kind=blind mass: 百叶窗, 卷帘, 百叶帘, 遮阳帘
  kind=awning broad: 遮阳棚, 雨棚, 遮阳篷, 雨篷, 雨阳棚
  kind=window broad mass: 窗户, 窗, 窗子
  kind=valve broad: 阀门, 阀, 水阀
  kind=vacuum broad: 扫地机器人, 扫地机, 吸尘器, 机器人, 扫地, 清扫, 打扫, 扫拖机器人, 拖地机, 扫拖机
  kind=mower broad: 割草机, 割草机器人, 割草, 草坪, 除草机, 草
  kind=scene broad: 场景
  kind=script broad: 脚本, 自动化
  kind=button broad: 按钮, 按键
  kind=feeder broad: 喂食器, 猫粮, 狗粮, 粮, 鱼食, 喂食, 出粮, 投食器
  kind=feeder broad loose: 猫, 猫咪, 狗, 狗狗, 宠物, 鱼
  kind=security broad: 安防, 安防系统, 报警器, 警报
  kind=person broad plural: 人
  kind=list broad: 清单, 列表, 待办, 待办清单, 待办事项, 任务清单
  kind=shopping broad: 购物清单, 购物单, 购物列表, 采购清单
  kind=sensor broad: 传感器
  kind=motion broad: 人体传感器, 运动传感器
  kind=leak broad: 漏水, 水浸传感器
  kind=smoke broad: 烟雾, 烟感, 烟雾报警器
  kind=everything broad mass: 设备, 电器, 东西, 家电

  room=living: 客厅, 起居室, 大厅, 厅
  room=kitchen: 厨房, 厨房间, 灶房
  room=bedroom: 卧室, 睡房, 卧房
  room=master: 主卧, 主卧室, 主人房
  room=guest: 客房, 客卧
  room=second: 次卧
  room=kids: 儿童房, 婴儿房, 小孩房
  room=dining: 餐厅, 饭厅
  room=bathroom: 卫生间, 浴室, 洗手间, 厕所
  room=office: 书房, 办公室, 书斋
  room=hall: 走廊, 过道
  room=entry: 玄关, 门厅, 门口, 进门, 进门处
  room=garage: 车库
  room=garden: 花园, 院子, 后院
  room=balcony: 阳台
  room=terrace: 露台
  room=porch: 门廊
  room=basement: 地下室
  room=attic: 阁楼
  room=laundry: 洗衣房
  room=upstairs: 楼上
  room=downstairs: 楼下, 一楼, 一层
  room=floor1: 一楼, 一层
  room=floor2: 二楼, 二层
  room=floor3: 三楼, 三层

  name=left: 左, 左边, 左侧, 左面
  name=right: 右, 右边, 右侧, 右面
  name=east: 东, 东边, 东面
  name=west: 西, 西边, 西面
  name=south: 南, 南边, 南面
  name=north: 北, 北边, 北面
  name=ceiling: 吸顶, 顶, 天花板
  name=desk: 书桌
  name=desk_lamp: 台灯
  name=island: 岛台, 中岛
  name=counter: 吧台, 灶台, 柜台
  name=child_lock: 童锁, 儿童锁
  name=swing: 摇头, 摆头, 摆风
  name=sill: 窗台
  name=vanity: 妆台, 梳妆台, 化妆台
  name=list/tasks: 待办, 待办清单, 待办事项, 任务清单, 作业, 家务, 任务
  name=list/shopping: 购物, 采购, 买菜
  name=bedside: 床头
  name=wall: 壁
  name=pendant: 吊
  name=floor: 落地
  name=strip: 灯带, 灯条
  name=sheer: 纱帘
  name=chandelier: 吊灯, 水晶灯
  name=spot: 射灯
  name=mirror: 镜前, 镜子
  name=thermostat: 温控器, 恒温器, 暖气, 地暖, 地热
  name=aircon: 空调, 冷气
  name=coffee: 咖啡机
  name=kettle: 烧水壶, 热水壶, 水壶
  name=oven: 烤箱
  name=fridge: 冰箱
  name=freezer: 冰柜, 冷柜
  name=washer: 洗衣机
  name=dryer: 烘干机, 干衣机
  name=dishwasher: 洗碗机
  name=purifier: 净化器, 空气净化器
  name=air/wet: 加湿器
  name=air/dry: 除湿机, 除湿器
  name=sprinkler: 喷头, 洒水器, 喷灌, 喷水器, 洒水
  name=watering: 浇花, 浇浇花, 给花浇水, 给花浇浇水, 浇水
  name=garden: 花园, 院子
  name=router: 路由器
  name=restart: 重启
  name=camera: 摄像头, 摄像机
  name=car: 车, 汽车
  name=charger: 充电桩
  name=philips: 飞利浦
  name=xiaomi: 小米, 米家
  name=ikea: 宜家
  name=computer: 电脑
  name=printer: 打印机
  name=projector: 投影仪, 投影
  name=aquarium: 鱼缸
  name=pet/cat: 猫, 猫咪, 猫粮
  name=pet/dog: 狗, 狗狗, 狗粮
  name=pet/fish: 鱼, 鱼食
  name=back: 后
  name=front: 前
  name=blanket: 电热毯, 电褥子
  name=hood: 油烟机, 抽油烟机, 烟机, 抽烟机
  name=exhaust: 排风扇, 排气扇, 换气扇
  name=cooker: 电饭煲, 电饭锅
  name=samsung: 三星
  name=sony: 索尼
  name=daikin: 大金
  name=panasonic: 松下
  name=lantern: 灯笼
  name=gas: 燃气, 煤气, 天然气
  name=redmi: 红米
  name=epson: 爱普生
  name=dyson: 戴森
  name=haier: 海尔
  name=midea: 美的
  name=gree: 格力
  name=hisense: 海信
  name=huawei: 华为

  foreign: >-
    刚才, 刚刚, 昨天, 明天, 今晚, 晚上, 早上, 如果, 要是, 为什么, 是谁, 忘了, 总是, 经常, 应该, 坏了, 自己, 一会, 等会, 待会, 谢谢你帮, 谢谢你给, 谢谢你把,
    不是让你, 不是叫你, 没让你, 没叫你, 小时, 钟头, 你关的, 你开的, 你调的, 你锁的, 可以同时, 能同时, 能不能同时, 多谢你, 调好了, 设好了, 弄好了, 改好了,
    换好了, 设置好了, 给你, 帮你, 替你, 是不是你, 是你把, 我是不是, 该不该, 要不要, 用不用, 我要去, 我想去, 少看, 挺亮, 很亮, 蛮亮, 播放列表, 等等, 等下,
    等一下, 等一等, 在扫, 在拖地, 在打扫, 在放, 在播, 在充电, 扫完, 拖完, 割完, 告诉, 好一点, 好一些, 你记得, 断电了, 一起开可以, 你的, 您的, 你房间, 你屋,
    你自己, 我得, 他房间, 她房间, 他的, 她的, 他屋, 她屋
