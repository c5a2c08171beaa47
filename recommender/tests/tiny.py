"""A small encoder in the hub's format and a small corpus, so that training can be tested in seconds."""

import torch
from transformers import BertConfig, BertForMaskedLM

LEXICON = {
    "兴高采烈": "非常高兴。",
    "垂头丧气": "失败后没有精神。",
    "狼吞虎咽": "吃得又急又猛。",
    "大雨倾盆": "雨下得很大。",
    "一尘不染": "非常干净。",
    "人山人海": "人很多。",
    "鸦雀无声": "非常安静。",
    "五颜六色": "颜色很多。",
    "争先恐后": "抢着向前。",
    "全神贯注": "精神集中。",
    "自言自语": "自己对自己说话。",
    "津津有味": "很有兴趣。",
}
CUES = {"兴高采烈": "赢了球", "垂头丧气": "丢了钱", "狼吞虎咽": "饿了一天", "大雨倾盆": "打雷以后"}


def sentences():
    return [
        {"idiom": idiom, "text": f"{when}{who}{cue}，只见____，大家都看在眼里。"}
        for idiom, cue in CUES.items()
        for when in ("昨天", "今天", "上午", "周末")
        for who in ("哥哥", "老王", "他们")
    ]


def write_encoder(folder, seed=0):
    text = "".join([*LEXICON, *LEXICON.values(), *(sentence["text"] for sentence in sentences())])
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(text))]
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.1,
    )
    model = BertForMaskedLM(config).eval()
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    return model
