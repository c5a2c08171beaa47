"""Telling the words that carry meaning from particles, pronouns, prepositions and conjunctions."""

from functools import lru_cache

from quiz.idioms.script import to_simplified

_FUNCTION_WORDS = frozenset(
    """
    的 地 得 了 着 过 之 所 等 等等 们 吗 呢 吧 啊 呀 啦 嘛 哦 么 般 似的 的话 一样 一般 而已 罢了
    来说 而言 起来 出来 下来 下去 是 有 为 要 会 能 可 可以 能够 应 该 应该 让 使 令 叫 来 去 到 出
    起 不是 就是 也是 都是 还是 真是 却是 而是 只是 正是 更是 总是 我 你 您 他 她 它 我们 你们 他们
    她们 它们 咱们 自己 其 此 这 那 这个 那个 这些 那些 这样 那样 这种 那种 这么 那么 这里 那里 这次
    这位 那位 这是 那是 谁 什么 怎么 怎样 如何 如此 哪 每 各 某 其中 一 个 些 种 位 次 一个 一些 一种
    一位 一次 一下 一点 一番 一副 在 于 从 向 对 把 被 给 与 和 跟 同 及 以 由 将 比 往 自 按 当
    对于 关于 为了 由于 通过 随着 以及 上 下 中 里 内 时 后 前 之后 之前 而 但 却 并 且 或 则 若 如
    虽 因 便 即 但是 可是 然而 不过 而且 并且 或者 如果 虽然 尽管 即使 因为 所以 因此 于是 然后 不仅
    不但 只要 只有 无论 不管 既 既然 从而 否则 甚至 就 都 也 还 又 再 才 很 更 最 太 已 已经 正 正在
    只 仍 不 没 没有 别 未 真 从不 从未 从没 并不 并非 绝不 一遍 一套 那套 这套 离
    """.split()  # noqa: SIM905
)


@lru_cache(maxsize=8192)
def is_content_word(word: str) -> bool:
    return any(map(str.isalpha, word)) and to_simplified(word) not in _FUNCTION_WORDS
