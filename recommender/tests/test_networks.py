import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from recommender.networks.bert import Bert
from recommender.networks.bilstm import BothWays
from recommender.networks.int8 import Dense, Int8Linear, int8_is_supported, measuring_inputs
from recommender.networks.pretrained import Pretrained
from recommender.networks.transformer import Layer, pack
from recommender.problems import Cloze
from recommender.slots import Slot, blank_spans, cloze_passages, passage_at
from recommender.storage import from_4_bits, to_4_bits
from recommender.tests.tiny import write_encoder


def test_the_encoder_equals_transformers_own_when_no_layer_is_focused(tmp_path, monkeypatch):
    monkeypatch.setattr("recommender.networks.transformer.FOCUSED_SHARE", 0)
    reference = write_encoder(tmp_path)
    pretrained = Pretrained(tmp_path)
    network = Bert(pretrained, ["兴高采烈"], 1).eval()
    tensors = {name: pretrained.tensor(name) for name, _ in network.encoder.named_parameters()}
    network.encoder.load_state_dict(tensors, strict=False, assign=True)
    slots = [Slot("昨天哥哥赢了球，只见", "，大家都看在眼里。"), Slot("他们", "。"), Slot("", "")]

    ours = network.character_logits(network.read(slots).letters)

    for slot, logits in zip(slots, ours, strict=True):
        tokens = ["[CLS]", *slot.left, *["[MASK]"] * 4, *slot.right, "[SEP]"]
        ids = torch.tensor([[pretrained.vocabulary.index(token) for token in tokens]])
        blank = ids == pretrained.vocabulary.index("[MASK]")
        expected = reference(ids, token_type_ids=blank.long()).logits[blank]
        torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)


def test_attention_with_few_queries_equals_the_usual_kind(monkeypatch):
    monkeypatch.setattr("recommender.networks.transformer.DROPOUT", 0)
    layer = Layer(
        {"hidden_size": 16, "intermediate_size": 8, "num_attention_heads": 4, "layer_norm_eps": 1e-5}
    )
    x, seen = torch.randn(2, 3, 16), torch.randn(2, 9, 16)
    mask = (torch.arange(9) < torch.tensor([[9], [4]]))[:, None, None]
    torch.testing.assert_close(layer.train()(x, seen, mask), layer.eval()(x, seen, mask))


def test_int8_is_given_up_when_torch_lacks_the_deprecated_call(monkeypatch):
    monkeypatch.delattr(torch, "quantize_per_channel")
    assert not int8_is_supported()


def test_a_blank_for_ordinary_words_has_a_mask_for_each_character():
    cloze = Cloze("甲____乙____丙", (("提高", "画蛇添足"), ("增强", "五十步笑百步")))
    slots = [passage.slot for passage in cloze_passages(cloze)]
    assert slots == [Slot("甲", "乙____丙", "__"), Slot("甲__乙", "丙")]


def test_the_bilstm_reads_a_padded_row_as_it_would_the_row_alone():
    lstm, x = BothWays(4, 3), torch.randn(2, 6, 4)
    states, last = lstm(x, torch.tensor([6, 3]))
    ahead, behind = lstm.ahead(x[1:, :3])[0][0], lstm.behind(x[1:, :3].flip(1))[0][0]
    torch.testing.assert_close(states[1, :3], torch.cat([ahead, behind.flip(0)], dim=-1))
    torch.testing.assert_close(last[1], torch.cat([ahead[-1], behind[-1]]))


@given(st.lists(st.integers(1, 20), min_size=1))
def test_packed_texts_neither_overlap_nor_cross_rows(lengths):
    starts, rows = pack(lengths, 20)
    places = [place for start, n in zip(starts, lengths, strict=True) for place in range(start, start + n)]
    assert len(set(places)) == sum(lengths)
    assert max(places) < rows * 20
    assert all(start % 20 + n <= 20 for start, n in zip(starts, lengths, strict=True))


@pytest.mark.skipif(not int8_is_supported(), reason="int8 runs on x86 only")
@torch.no_grad()
def test_int8_stays_close_when_one_input_is_huge():
    torch.manual_seed(0)
    layer, x = Dense(256, 64), torch.randn(50, 256)
    x[:, 7] += 300
    with measuring_inputs(layer):
        exact = layer(x)
    rough = Int8Linear(layer.weight, layer.bias, layer.centre, layer.spread)(x)
    assert (rough - exact).norm() < 0.03 * (exact - exact.mean(0)).norm()


def test_four_bits_keep_most_of_a_change():
    torch.manual_seed(0)
    change = torch.randn(64, 256) * 1e-3
    assert (from_4_bits(*to_4_bits(change)).view(64, 256) - change).norm() < 0.12 * change.norm()


def test_other_blanks_are_filled_and_characters_keep_their_places():
    text = "甲____乙____丙"
    slot, origins = passage_at(text, blank_spans(text), 1, ["五十步笑百步", "画蛇添足"])
    assert slot == Slot("甲五十步笑百步乙", "丙")
    assert [(c, o) for c, o in zip(slot.filled(), origins, strict=True) if o >= 0] == [
        ("甲", 0),
        ("乙", 5),
        ("丙", 10),
    ]
