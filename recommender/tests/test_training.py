import pytest
from django.core.management import CommandError, call_command

from recommender.datafiles import read_problems, read_uses
from recommender.evaluation import evaluate
from recommender.loading import MODEL_NAMES, load
from recommender.manifest import Manifest
from recommender.resources import RESOURCE_DIR, WEIGHTS_DIR
from recommender.tests.tiny import CUES, LEXICON
from recommender.training import loop
from recommender.training.corpus import gather, is_held_out
from recommender.training.overlap import Exclusion


def train(sentences, output, model, **options):
    options = {"epochs": 12, "batch_size": 16, "learning_rate": 3e-3} | options
    call_command("train", sentences, model=model, output=output, **options)


def problems():
    return [
        {"text": f"晚上{who}{cue}，只见____。", "options": list(CUES), "answer": answer}
        for answer, cue in enumerate(CUES.values())
        for who in ("哥哥", "老王", "他们", "大家", "自己")
    ]


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_model_learns_is_stored_and_is_calibrated(small_world, tmp_path, lines_file, name):
    folder, dev = tmp_path / "model", lines_file(*problems())
    train(small_world, folder, name, epochs=30)
    before = evaluate(load(name, weights=folder), read_problems(dev), thorough=False)
    call_command("calibrate", dev, model=name, weights=folder)
    after = evaluate(load(name, weights=folder), read_problems(dev), thorough=False)
    assert before.accuracy.value >= 0.9
    assert after.accuracy.value >= 0.9
    assert after.calibration_error < before.calibration_error


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_an_interrupted_run_resumes_to_the_same_weights(small_world, tmp_path, monkeypatch, name):
    train(small_world, tmp_path / "whole", name, epochs=2)
    step_losses = loop.step_losses

    def interrupt_halfway(network, sampler, batch, progress, rng):
        if progress >= 0.5:
            raise KeyboardInterrupt
        return step_losses(network, sampler, batch, progress, rng)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "step_losses", interrupt_halfway)
        train(small_world, tmp_path / "halves", name, epochs=2)
    with pytest.raises(CommandError, match="made with other seed"):
        train(small_world, tmp_path / "halves", name, epochs=2, resume=True, seed=1)
    train(small_world, tmp_path / "halves", name, epochs=2, resume=True)
    assert Manifest.read(tmp_path / "halves").version == Manifest.read(tmp_path / "whole").version


def test_without_attention_all_words_weigh_alike(small_world, tmp_path, lines_file):
    train(small_world, tmp_path / "model", "bilstm", epochs=1, no_attention=True)
    problem = read_problems(lines_file(*problems()))[0].problem
    attention = load("bilstm", weights=tmp_path / "model").predict([problem])[0].attention
    assert attention[0] == attention[1]


def test_training_needs_sentences(small_world, tmp_path, lines_file):
    with pytest.raises(CommandError, match="at least two idioms"):
        train(lines_file(), tmp_path / "model", "bilstm")


def test_sentences_that_overlap_excluded_problems_are_left_out(small_world, lines_file):
    dev = lines_file({"text": "今天老王赢了球, 只见____!", "options": ["垂头丧气", "兴高采烈"]})
    corpus = gather([small_world], [], None, [dev])
    assert not [use for use in corpus.uses if "今天老王赢了球" in use.text]
    assert [use for use in corpus.uses if "今天哥哥赢了球" in use.text]


def test_judged_sentences_of_held_out_idioms_stay_out_of_training(small_world, lines_file):
    judged = lines_file(*({"idiom": idiom, "text": f"他{idiom}。", "correct": True} for idiom in LEXICON))
    corpus = gather([small_world, judged], [], None, [])
    trained_on = {use.idiom for use in corpus.uses + corpus.judged if use.judged}
    assert trained_on == {idiom for idiom in LEXICON if not is_held_out(idiom)} != set(LEXICON)


def test_the_bundled_corpus_shares_no_run_with_what_the_site_asks():
    exclusion = Exclusion([RESOURCE_DIR / "fixtures"])
    uses = [use for path in (WEIGHTS_DIR.parent / "corpus").glob("*.jsonl") for use in read_uses(path)]
    assert uses
    assert exclusion.runs
    assert [use.text for use in uses if exclusion.covers(use.left, use.idiom, use.right)] == []
