import pytest
from hypothesis import given
from hypothesis import strategies as st

from quiz.classes.limits import MAX_NAME_LENGTH
from quiz.classes.roster import clean_name, read_roster

NAMES = ["张伟", "李思涵", "欧阳明月"]


@pytest.mark.parametrize(
    "text",
    [
        "张伟\n李思涵\n欧阳明月",
        "\ufeff张伟\r\n\r\n 李思涵\u200b \r\n欧阳明月\r\n",
        "1. 张伟\n2、李思涵\n（３）欧阳明月",
        "①张伟②李思涵③欧阳明月",
        "1号张伟 2号 李思涵 3号：欧阳明月",
        "张伟、李思涵，欧阳明月。",
        "张　伟　李思涵　欧阳明月",
        "第一组：张伟 李思涵\n第二组：欧阳明月",
        "高一（3）班学生名单\n张伟\n李思涵\n欧阳明月",
        "序号 姓名 性别\n1 张伟 男\n2 李思涵 女\n3 欧阳明月 女",
        "张伟20270301\n李思涵20270302\n欧阳明月20270303",
        "张伟 13800000001\n李思涵 13800000002\n欧阳明月 13800000003",
        "@张伟\u2005@李思涵\u2005@欧阳明月",
        "#接龙\n请家长填写孩子姓名\n例 王小明\n\n1. 张伟\n2. 李思涵 已完成\n3. 欧阳明月",
        "张伟\t李思涵\t欧阳明月",
        "1\t张 伟\t男\t高一（3）班\n2\t李思涵\t女\t高一（3）班\n3\t欧阳明月\t女\t高一（3）班",
        "张伟\t走读\n李思涵\t走读\n欧阳明月\t走读",
        "张伟\t住校\n李思涵\t走读\n欧阳明月\t走读",
        "张伟\t班长\n李思涵\t\n欧阳明月\t",
        "花名册\n学号\t姓　名\t家长姓名\n01\t张伟\t张建国\n02\t李思涵\t李红\n03\t欧阳明月\t欧阳山\n合计",
        "序号\t姓名\t序号\t姓名\n1\t张伟\t3\t欧阳明月\n2\t李思涵\t\t",
        "张 伟\n李 思 涵\n欧阳 明月",
        "张伟 李思涵 欧阳 明月",
        "1 张伟 男 汉族\n2 李思涵 女 回族 团员\n3 欧阳 明月 女 维吾尔族",
        "张伟 男 北京\n李思涵 女 上海\n欧阳明月 女 湖南长沙",
        "1,张伟,男,张建国\n2,李思涵,女,王红\n3,欧阳明月,女,赵山",
        "1 张伟 张建国 13800000001\n2 李思涵 王红 13800000002\n3 欧阳明月 赵山 13800000003",
        "姓名 家长\n张伟 张建国\n李思涵 王红\n欧阳明月 赵山",
        "张伟\t张建国\n李思涵\t李红\n欧阳明月\t欧阳山",
        "1\t张伟\t刘建国\n2\t李思涵\t王红\n3\t欧阳明月\t赵山",
        "张伟\t刘建国\t13800000001\n李思涵\t王红\t13800000002\n欧阳明月\t赵山\t13800000003",
        "家长\t学生\n刘建国\t张伟\n王红\t李思涵\n赵山\t欧阳明月",
        "学生\t\t家长\t\n姓名\t性别\t姓名\t电话\n张伟\t男\t刘建国\n李思涵\t女\t王红\n欧阳明月\t女\t赵山",
        "1\t张伟\t3\t欧阳明月\n2\t李思涵\t\t",
        "1. 3班 张伟\n2. 高一（3）班李思涵\n3. 欧阳明月（三班）",
        "#接龙\n1. 七年级2班 张伟\n2. 三班 李思涵妈妈\n3. 3班欧阳明月的爸爸",
        "1组 张伟 李思涵\n2组 欧阳明月",
        "张伟 家长：张建国\n李思涵（妈妈：王红）\n[玫瑰]欧阳明月",
        "张伟\t85\t张建国\n李思涵\t86\t李红\n欧阳明月\t87\t欧阳山",
        "1. 张伟，李思涵\n2. 欧阳明月",
        "1. 张伟、李思涵\n2. 欧阳明月",
        "1. 😀张伟\n2. 李思涵❤️\n3. 👩🏻‍🎓 欧阳明月 ⭐",
        "学生 张伟\n李思涵 欧阳 明月",
        "姓名 家长\n张伟 张建国\n李思涵\n欧阳 明月 赵山",
        "| 姓名 | 家长 |\n|---|---|\n| 张伟 | 刘建国 |\n| 李思涵 | 王红 |\n| 欧阳明月 | 赵山 |",
        '"姓名";"家长"\n"张伟";"刘建国"\n"李思涵";"王红"\n"欧阳明月";"赵山"',
        "姓名\t关系\t姓名\n1.张伟\t父\t刘建国\n2.李思涵\t母\t王红\n3.欧阳明月\t父\t赵山\n合计\t3人",
        "张伟 刘建国 13800000001\n20270302 李思涵 王红\n欧阳 明月 赵山 13800000003",
        "张伟 15岁\n李思涵 2010年5月6日\n欧阳明月 ming.yue@example.org",
        "班主任：王老师\n姓名：张伟 性别：男\n学号：02 姓名：李思涵\n欧阳明月\n共3人",
        "1. 八（1）张伟\n2. 高2023级5班 李思涵\n3. 3-2 欧阳明月",
        "1. 【张伟】\n2. “李思涵”+1\n3. 初一（10）班—欧阳明月",
        "张伟妈 收到\n李思涵-爸爸 收到\n欧阳明月外婆 收到",
        "张伟 汉\n李思涵 回\n欧阳明月 蒙古",
        "张 伟 汉 男\n李思涵 满 女\n欧阳 明月 土家 女",
        "张伟 汉 李思涵 回 欧阳明月 汉",
        "张伟，汉\n李思涵，回\n欧阳明月，维吾尔",
        "张伟\t汉\n李思涵\t回\n欧阳明月\t满",
        "七3 张伟\n初一12李思涵\n欧阳明月 八-2",
        "1. 七3 张伟\n2. 七3李思涵\n3. 高二4 欧阳明月",
        "七3\t张伟\n七4\t李思涵\n七5\t欧阳明月",
        "一、张伟\nNo.2 李思涵\nA03 欧阳明月",
        "学号,姓名,家长\n1,张伟,张建国\n2,李思涵,李红\n3,欧阳明月,欧阳山",
    ],
)
def test_a_list_as_people_paste_it_gives_the_same_names(text):
    assert read_roster(text).names == NAMES


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1. Anna Smith\n2. Zoë O'Neil", ["Anna Smith", "Zoë O'Neil"]),
        ("Smith, Anna\nLee, Ben", ["Smith, Anna", "Lee, Ben"]),
        ("Anna, Ben, Chloe", ["Anna", "Ben", "Chloe"]),
        ("First name\tLast name\tEmail\nAnna\tSmith\ta@example.org", ["Anna Smith"]),
        ("阿依古丽•买买提 陳美玲", ["阿依古丽·买买提", "陳美玲"]),
        ("阿依古丽 买买提\n2. 艾力 吐尔逊 男 维", ["阿依古丽·买买提", "艾力·吐尔逊"]),
        ("张伟 迪丽热巴 迪力木拉提 叶尔肯 · 别克", ["张伟", "迪丽热巴·迪力木拉提", "叶尔肯·别克"]),
        ("1\t阿依古丽 买买提\n2\t张 伟", ["阿依古丽·买买提", "张伟"]),
        ("马丽娜 林美琳\n阿依古丽 热依拉 古丽娜", ["马丽娜", "林美琳", "阿依古丽", "热依拉", "古丽娜"]),
        ("高山 白 雪 黎 明\n李 小 白\n刘 汉\n回 静", ["高山", "白雪", "黎明", "李小白", "刘汉", "回静"]),
        ("张 三 2 李 四\n王 五13800000001", ["张三", "李四", "王五"]),
        ("张伟（大） 张伟（小）\n王芳 Fiona", ["张伟(大)", "张伟(小)", "王芳 Fiona"]),
        ("张伟\n张伟\n王亚男\n班小超", ["张伟", "张伟", "王亚男", "班小超"]),
        ("高一鸣\n初三妹\n王一\n班一凡", ["高一鸣", "初三妹", "王一", "班一凡"]),
        ("1 李振族 土家族\n2 Anna Smith 女", ["李振族", "Anna Smith"]),
        ("张伟 男 王芳 女", ["张伟", "王芳"]),
        ("张 三、李 四、王一(2)", ["张三", "李四", "王一(2)"]),
        ("张伟1\n张伟2", ["张伟1", "张伟2"]),
        ("张伟\t王芳\n李思涵\t赵磊\n刘洋\t孙悦", ["张伟", "李思涵", "刘洋", "王芳", "赵磊", "孙悦"]),
    ],
)
def test_names_keep_their_own_form(text, names):
    assert read_roster(text).names == names


def test_words_that_are_not_taken_are_listed():
    roster = read_roster("#接龙\n例 王小明\n1. 张伟 已完成\n2. " + "长" * 60)
    assert roster.left_out == ["#接龙", "例 王小明", "已完成", "长" * 60]


@given(st.text("张伟姓名男班接龙Ab1①.、,:()@· \t\n\x00\u200b") | st.text())
def test_any_text_gives_only_names_that_can_be_stored(text):
    for name in read_roster(text).names:
        assert 0 < len(name) <= MAX_NAME_LENGTH and clean_name(name) and "\x00" not in name


@given(
    st.lists(st.text("张李王伟芳涵磊", min_size=2, max_size=4), min_size=1, max_size=60),
    st.sampled_from(["{1}", "{0}. {1}", "{0}、{1}", "({0}){1}", "{0}\t{1}\t女", "{0} {1} 男"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_numbering_and_line_ends_never_change_the_names(names, form, line_end):
    assert read_roster(line_end.join(form.format(i, n) for i, n in enumerate(names, 1))).names == names
