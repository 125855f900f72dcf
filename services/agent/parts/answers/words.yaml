# Words that decide whether two sentences can mean the same. They never make a match; they only forbid one.
# Each list is of phrases between commas. The longest phrase at a place wins, and may be in several lists.
# ^ is the start of the sentence and $ its end. Write Simplified characters.

# Dropped before anything else.
courtesies: >-
  please, kindly, for me$, for me please, for us$, thanks$, thank you$, ^hey, ^ok, ^okay, ^so, ^um, ^uh, ^well, ^just,
  ^excuse me, ^steward, steward$, ^go ahead and, ^lets, ^let us, ^i want you to, ^i need you to, ^id like you to,
  ^i would like you to, ^i want to, ^id like to, ^i would like to, ^i want, ^id like, ^i would like, ^i need,
  will you$, would you$, ^请问, ^问一下, ^管家, ^那个, ^嗯, 谢谢$, 好吗$, 好不好$, 可以吗$, 行吗$, 行不行$, 吧$, 啊$, 呀$,
  一下, ^我想要, ^我想, ^我要, ^给我, ^快点, ^赶紧
# The same, and they make an order of what looks like a question.
requests: >-
  ^can you, ^could you, ^would you, ^will you, ^would you mind, ^do you mind, ^can we, ^could we, ^can i have,
  ^can i get, ^请, ^请你, ^请您, ^麻烦, ^麻烦你, 帮我, 帮忙, 替我, ^你帮我, ^能, ^能不能, ^能否, ^可以, ^可不可以, ^可否, ^你能帮我,
  ^你可以帮我, ^你能不能, ^你能把, ^你可以把, ^你能给我, ^你能告诉我

# They carry no meaning of their own.
small: >-
  a, an, the, this, that, these, those, it, i, me, my, we, us, our, you, your, there, here, of, to, for, at, in, by,
  with, from, about, as, and, or, then, be, been, being, do, does, have, can, could, would, will, may, shall, should,
  get, got, go, going, give, make, put, set, turn, switch, power, move, bring, let, some, any, something, anything,
  like, now, right now, right away, currently, current, at the moment, again, back, just, really, very, so, too, much,
  a bit, a little, a little bit, slightly, quick, quickly, exactly, still, yet, all right, one more, another one, take,
  on the, on my, on your, on our, on this, on a, on screen, going on, out there, out of, degrees, degree, percent, %, °,
  point, oclock, number, a second, ill, ive, id, please, s,
  的, 了, 把, 将, 给, 给我, 我, 我们, 咱们, 你, 你们, 您, 它, 这, 那, 这个, 那个, 这里, 这儿, 个, 一个, 一张, 一首, 一句, 一点, 一点儿,
  一些, 一点点, 一声, 些, 点儿, 是, 有, 在, 和, 跟, 也, 都, 就, 还, 再, 又, 很, 太, 到, 来, 去, 起来, 要, 会, 能, 可以, 让, 得, 地, 里,
  现在, 目前, 当前, 此刻, 马上, 立刻, 调, 调到, 设, 设为, 设置, 弄, 往, 向, 度, 百分之, 第, 号, 点, 吧, 啊, 呀, 哦, 啦, 嘛, 一共, 一般, 一直

# Ordinary words, listed since a part of them would be taken for a cue.
ordinary: >-
  开心, 开会, 开车, 开水, 开玩笑, 开发, 开关, 公开, 关于, 关系, 有关, 相关, 关键, 关心, 别人, 别的, 别墅, 特别, 区别, 识别, 级别, 性别, 不错, 不同,
  不好意思, 对不起, 差不多, 不起, 一起, 一样, 一定, 一切, 统一, 万一, 十分$, 零食, 零件, 百度, 千克, 左右$, 下雨, 下雪, 下载, 上海, 上网, 停车, 停电,
  茶几, 几乎, 升级, 目的, 的士, 地址, 地方, 地图, 地铁, 温度计, 速度, 高度, 长度, 会议, 开放, 功能, 性能, 公里, 号码, 账号, 信号, 型号, 设备, 有趣,
  在线, 存在, 重要, 主要, 需要, 首都, 成都, 大家, 大学, 大概, 小时, 小说, 高兴, 热门, 部门, 冷笑话, 快递, 快乐, 睡着, 着急, 过期, 名称, 上班, 下班,
  back up, wake up, set up, look up, pick up, make up, cheer me up, check in, check out, day off, take off, no one

# A sentence with one of these is an order, unless it asks or tells.
actions: >-
  feed, water the, water my, ring, send, call the, call my, press, push, blink, flash, beep, buzz, pulse, wave, brew, boil,
  print, vacuum the, clean, take a, snap, capture, record, run, order, book a, rotate, spin, flush, charge the, sound the,
  喂, 浇, 按, 闪, 发送, 打电话, 打印, 打扫, 拍, 烧, 煮, 冲, 挥, 旋转, 执行

# A sentence with one of these tells how things are.
tells: >-
  is, are, am, was, were, has, had, did, its, im, thats, theres, youre, already, turned, turned on, switched, opened, closed,
  locked, unlocked, raised, lowered, started, stopped, isnt, arent, wasnt, wont, cant, cannot, didnt, doesnt, hasnt,
  i left, you left, said, means, 着, 已经, 已, 刚才, 刚刚, 正在, 开的$, 关的$, 亮着, 不了, 不开, 不上, 不掉, 没, 没有, 我开了, 我关了

asks:
  what: >-
    what, whats, which, how, hows, how much, how many, how long, tell me the, tell me what, tell me how, tell me my,
    tell me your, ^describe, ^do you know, ^know, ^do you have the, ^have you got the, ^remind me what, ^remind me of,
    status, state, 什么, 啥, 多少, 多久, 多长, 多大, 多高, 多远, 几, 怎么样, 咋样, 怎样$, 如何$, 哪个, 哪些, 呢$, 告诉我, 知道, 描述, 状态, 查, 查询
  when: when, whens, what time, 什么时候, 什么时间, 啥时候, 几点, 几点钟, 几时, 何时, 哪天, 哪一天
  who: who, whos, whose, whom, 谁, 哪位
  where: where, wheres, whereabouts, 哪, 哪里, 哪儿, 什么地方
  how: how do, how to, how can, how should, how would, 怎么, 怎样, 如何, 咋
  why: why, how come, 为什么, 为啥, 为何, 干嘛
  whether: >-
    ^is, ^are, ^am, ^was, ^were, ^do i, ^do we, ^do you, ^does, ^did, ^has, ^have i, ^have you, ^have we, ^will, ^should,
    ^shall, ^can, ^could, ^may, ^isnt, ^arent, ^didnt, if, whether, or not, or off, 吗, 么$, 是否, 了没, 了没有, 着没, 着没有,
    没$, 没有$, 还是, 如果

# An order with one of these matches only an order with all the same choices, of things too.
opposites:
  power:
    "on": >-
      on, turn on, switch on, put on, power on, flip on, flick on, back on, turning on, switching on, turned on, power up,
      fire up, light up, start up, open up, boot, open, opens, opened, opening, start, starts, started, starting, begin, begins,
      activate, enable, launch, play, resume, illuminate,
      开, 打开, 开启, 开下, 开开, 开的$, 我开了, 启动, 启用, 开始, 点亮, 亮起, 亮着, 拉开, 播放, 接通, 通电, 继续
    "off": >-
      off, out$, put out, turn out, shut down, shutdown, shut off, power down, kill, cut, extinguish, close, closes, closed,
      closing, shut, deactivate, disable, end, ends, finish, finishes, quit, exit,
      关, 关闭, 关掉, 关上, 关下, 关的$, 我关了, 熄, 熄灭, 灭, 合上, 拉上, 闭合, 禁用, 停用, 结束, 退出, 切断, 断电
    stop: stop, stops, stopped, halt, 停, 停止, 停下, 停掉
    pause: pause, 暂停
    toggle: toggle, 切换
  level:
    up: >-
      up, upward, upwards, raise, raised, raising, lift, lift up, elevate, increase, higher, boost, louder, brighter, brighten,
      warmer, faster, speed up, 抬, 抬起, 抬高, 升, 升起, 升高, 上升, 举, 举起, 提高, 提升, 增加, 增大, 加大, 调高, 调大, 开大, 上调, 向上, 往上, 上去, 上来,
      高一点, 高点, 大一点, 大点, 大声, 调亮, 亮一点, 亮点, 加快, 加速, 快一点, 调快
    down: >-
      down, downward, downwards, lower, lowered, lowering, drop, decrease, reduce, quieter, softer, dim, dimmer, darker, cooler,
      slower, slow down, 放下, 放低, 降, 降下, 降低, 下降, 落下, 减少, 减小, 调低, 调小, 关小, 开小, 下调, 向下, 往下, 下去, 下来, 低一点, 低点,
      小一点, 小点, 小声, 调暗, 暗一点, 暗点, 减慢, 减速, 慢一点, 调慢
  lock:
    lock: lock, locked, locking, lock up, 锁, 锁上, 上锁, 锁住, 锁定, 锁好, 反锁, 门锁上, 门锁好
    unlock: unlock, unlocked, unlocking, 解锁, 开锁, 打开锁, 锁打开, 开门锁, 打开门锁, 门锁打开
  side:
    left: left, anticlockwise, counterclockwise, counter clockwise, anti clockwise, 左, 左边, 左转, 逆时针
    right: right, clockwise, 右, 右边, 右转, 顺时针
  way:
    forward: forward, forwards, ahead, 前进, 向前, 往前, 正转, 快进
    backward: backward, backwards, reverse, rewind, go back, move back, 后退, 向后, 往后, 倒退, 反转, 快退
  reach:
    extend: extend, expand, zoom in, 伸出, 展开, 放大
    retract: retract, collapse, zoom out, 缩回, 收回, 收起, 缩小
  sound:
    mute: mute, silence, 静音
    unmute: unmute, 取消静音, 解除静音
  guard:
    arm: arm the, ^arm, 布防, 设防
    disarm: disarm, 撤防
  link:
    connect: connect, 连接, 连上
    disconnect: disconnect, 断开, 断开连接

# Two sentences match only if both have the same of these.
marks:
  negation:
    not: >-
      not, no, never, dont, doesnt, didnt, isnt, arent, wasnt, wont, cant, cannot, shouldnt, mustnt, hasnt, havent, without,
      except, avoid, stop turning, stop opening, 不, 不要, 不用, 不必, 不许, 不准, 不能, 不了, 不开, 不上, 不掉, 别, 千万别, 千万不要, 没, 没有, 勿, 甭,
      莫, 禁止, 无法, 无需, 除了
  sum:
    plus: plus, +, 加上
    minus: minus, negative, below zero, 负, 零下, 减去
    times: multiplied, multiply, *, ×, 乘, 乘以
    divided: divided, divide, ÷, 除以
    half: half, halfway, 半, 一半
  change:
    change: change, rename, reset, edit, 改, 修改, 更改, 换, 更换, 重置
    delete: delete, remove, erase, forget, 删, 删除, 清除, 移除
    cancel: cancel, undo, 取消, 撤销
    restart: restart, reboot, 重启, 重新启动
    broken: broken, fix, repair, 坏, 修, 修理
  delay:
    later: later, afterwards, in a while, in an hour, in a minute, 等会, 待会, 一会, 一会儿, 稍后, 晚点
  # The day that goes without saying is today.
  day:
    tomorrow: tomorrow, tomorrows, 明天, 明日, 明早, 明晚
    yesterday: yesterday, yesterdays, last night, 昨天, 昨日, 昨晚
    after tomorrow: day after tomorrow, 后天
    before yesterday: day before yesterday, 前天

# Two sentences that choose differently in one group never match. A choice's phrases count as the same word.
things:
  device:
    light: light, lights, lamp, lamps, lighting, bulb, led, leds, brighter, brighten, dimmer, darker, 灯, 电灯, 灯光, 灯泡, 台灯, 照明
    fan: fan, fans, 风扇, 电扇, 电风扇, 吊扇
    servo: servo, servos, servo motor, 舵机, 伺服, 伺服电机
    motor: motor, 电机, 马达
    pump: pump, water pump, 泵, 水泵
    heater: heater, heating, radiator, 暖气, 取暖器, 加热器
    air conditioner: air conditioner, air conditioning, aircon, ac, 空调, 冷气
    television: tv, television, telly, 电视, 电视机
    radio: radio, 收音机
    music: music, 音乐
    volume: volume, sound, louder, quieter, softer, 音量, 声音, 大声, 小声
    camera: camera, webcam, 摄像头, 相机
    screen: screen, on screen, monitor, display$, 屏幕, 显示器
    computer: computer, pc, machine, system, device, board, 电脑, 计算机, 机器, 系统, 主机
    processor: cpu, processor, 处理器
    memory: memory, ram, 内存
    disk: disk, storage, drive, 磁盘, 硬盘, 存储
    network: wifi, wi fi, wireless, 无线网, 无线网络, 无线
    alarm: alarm, 警报, 报警器, 警报器
    buzzer: buzzer, 蜂鸣器
    relay: relay, 继电器
    socket: socket, plug, outlet, 插座
    kettle: kettle, 水壶, 热水壶
    oven: oven, 烤箱
    fridge: fridge, refrigerator, 冰箱
    washer: washer, washing machine, 洗衣机
    coffee maker: coffee machine, coffee maker, 咖啡机
    humidifier: humidifier, 加湿器
    dehumidifier: dehumidifier, 除湿器, 除湿机
  opening:
    door: door, doors, 门, 房门, 门锁, 门锁上, 门锁好, 开门锁, 打开门锁, 门锁打开
    gate: gate, 大门, 院门
    window: window, windows, 窗, 窗户
    curtain: curtain, curtains, drapes, blind, blinds, shades, 窗帘, 百叶窗
    valve: valve, 阀, 阀门
  room:
    kitchen: kitchen, 厨房
    bedroom: bedroom, 卧室
    living room: living room, lounge, sitting room, 客厅
    dining room: dining room, 餐厅
    bathroom: bathroom, toilet, restroom, washroom, loo, 浴室, 卫生间, 洗手间, 厕所
    study: study, office, 书房, 办公室
    desk: desk, 书桌
    hall: hall, hallway, corridor, 走廊, 过道, 玄关
    garage: garage, 车库
    garden: garden, yard, 花园, 院子
    balcony: balcony, 阳台
    upstairs: upstairs, 楼上
    downstairs: downstairs, 楼下
    inside: inside, indoor, indoors, 室内, 屋里, 里面
    outside: outside, outdoor, outdoors, 室外, 外面, 户外
  end:
    front: front door, front gate, 前门
    back: back door, back gate, rear, 后门
  extent:
    all: all the, all of, every, everything, 所有, 全部
    most: maximum, max, highest, biggest, largest, 最高, 最大
    least: minimum, min, lowest, smallest, 最低, 最小
  colour:
    red: red, 红, 红色
    green: green, 绿, 绿色
    blue: blue, 蓝, 蓝色
    yellow: yellow, 黄, 黄色
    white: white, 白, 白色
    black: black, 黑, 黑色
  measure:
    time: time, what time, clock, 时间, 几点, 几点钟, 什么时间
    date: date, what day, which day, 日期, 几号, 几月几号, 几月几日
    temperature: temperature, temp, how hot, how warm, how cold, warmer, cooler, 温度, 气温, 多少度, 几度, 多热
    humidity: humidity, humid, 湿度
  unit:
    seconds: seconds, 秒, 秒钟
    minutes: minute, minutes, 分钟
    celsius: celsius, centigrade, 摄氏
    fahrenheit: fahrenheit, 华氏
  weekday:
    monday: monday, mondays, 周一, 星期一, 礼拜一
    tuesday: tuesday, tuesdays, 周二, 星期二, 礼拜二
    wednesday: wednesday, wednesdays, 周三, 星期三, 礼拜三
    thursday: thursday, thursdays, 周四, 星期四, 礼拜四
    friday: friday, fridays, 周五, 星期五, 礼拜五
    saturday: saturday, saturdays, 周六, 星期六, 礼拜六
    sunday: sunday, sundays, 周日, 周天, 星期日, 星期天, 礼拜天
  hour:
    morning: morning, 早上, 早晨, 上午, 早安
    afternoon: afternoon, 下午, 午安
    evening: evening, tonight, 晚上, 今晚
    night: night, goodnight, 晚安, 夜里
  turn:
    next: next, 下一, 下一个, 下一首, 下个, 下周, 下次
    previous: previous, last, 上一, 上一个, 上一首, 上个, 上周, 上次
  order:
    before: before, 之前, 以前
    after: after, 之后, 以后
  sun:
    rise: sunrise, sun rise, 日出
    set: sunset, sun set, 日落
  warmth:
    hot: hot, warm, 热
    cold: cold, cool, 冷
  coming:
    arrive: hello, hi, arrive, arrives, arriving, check in, im home, im back, 你好, 您好, 回来, 回家, 到家, 到达, 入住, 上班
    leave: goodbye, bye, leaving, depart, departs, check out, checkout, 再见, 拜拜, 出门, 离开, 走了, 退房, 下班
  liking:
    love: love, 爱, 喜欢
    hate: hate, dislike, 恨, 讨厌
  trade:
    buy: buy, 买
    sell: sell, 卖
  transfer:
    upload: upload, 上传
    download: download, 下载
  who:
    mother: mum, mums, mom, moms, mother, mothers, 妈妈, 母亲, 老妈
    father: dad, dads, father, fathers, 爸爸, 父亲, 老爸
    grandmother: grandma, grandmas, grandmother, grandmothers, granny, 奶奶, 外婆, 姥姥
    grandfather: grandpa, grandpas, grandfather, grandfathers, 爷爷, 外公, 姥爷
    cat: cat, cats, kitty, 猫, 猫咪
    dog: dog, dogs, puppy, 狗, 狗狗
    fish: fish, 鱼
  name:
    yours: your name, who are you, 你叫, 你的名字, 你是谁
    mine: my name, who am i, 我叫, 我的名字, 我是谁
