"""What a roster needs to know of Chinese surnames and peoples, in simplified characters."""

import re

# The surnames that are not read as the character usually is.
SURNAME_READINGS = {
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
COMPOUND_SURNAMES = re.compile(
    "欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|令狐|长孙|宇文|司徒|司空|夏侯|轩辕|端木|独孤|南宫|西门|"
    "闻人|呼延|申屠|钟离|澹台|万俟|单于|赫连|淳于|太史|濮阳|鲜于|拓跋|完颜|百里|东郭|公羊|乐正|第五|左丘"
)
# A roster's column for it may leave 族 out, but 高山 alone is a pupil. A given name may end in 族 too.
PEOPLES = re.compile(
    "(?!高山$)(?:汉|壮|回|满|苗|彝|藏|侗|瑶|白|黎|傣|畲|水|佤|羌|土|京|怒|维|蒙|维吾尔|土家|蒙古|布依|朝鲜|哈尼|哈萨克|傈僳|"
    "东乡|仡佬|拉祜|纳西|仫佬|锡伯|柯尔克孜|景颇|达斡尔|撒拉|布朗|毛南|塔吉克|普米|阿昌|鄂温克|基诺|德昂|保安|"
    "俄罗斯|裕固|乌孜别克|门巴|鄂伦春|独龙|赫哲|高山|珞巴|塔塔尔)族?"
)
# One half of a Uyghur or Kazakh name, such as 阿依古丽·买买提. 马丽娜 has a surname, and is none.
TRANSCRIBED = re.compile(
    "(?![马白罗江林汪夏孙沙苏丁齐胡万兰吉班甘安杜洪雷鲁毛梅乔曲韦肖辛叶易尤于][^尔依合木吾孜克热买提拉].?$)"
    "[阿艾爱安巴拜班比别波布达代丹德迪地丁都杜多额恩尔法凡菲帕佛夫弗福甫富尕盖甘格根古孤哈海罕汗汉合赫洪胡吉加江杰居"
    "卡喀开凯坎柯科可克肯库拉莱来兰朗勒雷里力丽利莉列林琳鲁露罗洛马玛买麦迈曼满毛梅美米敏明姆木穆拿那娜纳乃奈南尼妮"
    "努奴诺排派皮普齐奇恰乔切琴曲然热仁日茹如汝肉若萨赛色沙莎山什生士司斯丝苏孙索塔台太泰坦特提铁帖图吐托瓦外万汪威"
    "维韦乌吾西希夏先肖辛逊雅亚娅牙延耶叶也衣依伊易音英尤于玉约再早则泽扎孜兹子祖佐卜不白散桑]{2,}"
)
