import pytest

from quiz.idioms.loading import store_idioms

SAMPLE = """画蛇添足 画龙点睛 多此一举 拔苗助长 揠苗助长 一心一意 一模一样 一朝一夕 一马当先 千军万马 马到成功
    绿林好汉 绿草如茵 路不拾遗 屡见不鲜 循序渐进 迫不及待 按部就班 按步就班 沧海横流 虎头蛇尾 杯弓蛇影
    种瓜得瓜，种豆得豆 著书立说 着手成春 玩忽职守 久久为功 罄竹难书 守株待兔 阿鼻地狱 同心同德 痛心疾首
    先发制人 喜新厌旧 心满意足 实事求是 势不两立 誓不两立 蛇蝎心肠 好逸恶劳 好事多磨 一臂之力"""


@pytest.fixture(scope="session")
def records(bundled_records):
    return bundled_records[0]


@pytest.fixture
def load_sample(db, bundled_records):
    records, variants, _ = bundled_records
    sample = {text: records[text] for text in SAMPLE.split()}
    return lambda: store_idioms(sample, {v: usual for v, usual in variants.items() if usual in sample})


@pytest.fixture
def dictionary(load_sample):
    load_sample()
