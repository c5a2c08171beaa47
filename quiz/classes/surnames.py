"""What a roster needs to know of Chinese surnames, in simplified characters."""

import re

# Those that are not read as the character usually is.
READINGS = {
    "曾": "zeng",
    "单": "shan",
    "解": "xie",
    "仇": "qiu",
    "区": "ou",
    "查": "zha",
    "朴": "piao",
    "乐": "yue",
    "翟": "zhai",
    "盖": "ge",
    "缪": "miao",
    "覃": "qin",
    "秘": "bi",
    "种": "chong",
    "折": "she",
    "繁": "po",
    "员": "yun",
    "召": "shao",
    "隗": "wei",
    "句": "gou",
    "重": "chong",
    "薄": "bo",
    "藏": "zang",
    "长": "chang",
    "都": "du",
    "粘": "nian",
    "佴": "nai",
    "郇": "xun",
    "阚": "kan",
    "卜": "bu",
    "洗": "xian",
    "番": "pan",
    "单于": "chanyu",
    "长孙": "zhangsun",
    "乐正": "yuezheng",
}
COMPOUND = re.compile(
    "欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|令狐|长孙|宇文|司徒|司空|夏侯|轩辕|端木|独孤|南宫|西门|"
    "闻人|呼延|申屠|钟离|澹台|万俟|单于|赫连|淳于|太史|濮阳|鲜于|拓跋|完颜|百里|东郭|公羊|乐正|第五|左丘"
)
