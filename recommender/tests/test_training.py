import shutil

import pytest
from django.core.management import CommandError, call_command

from recommender.datafiles import read_problems, read_uses
from recommender.evaluation import evaluate
from recommender.loading import MODEL_NAMES, load
from recommender.manifest import Manifest
from recommender.priors import Priors
from recommender.resources import RESOURCE_DIR, WEIGHTS_DIR
from recommender.slots import Slot
from recommender.tests.tiny import CUES, LEXICON
from recommender.training import loop
from recommender.training.calibrate import compare_unseen
from recommender.training.corpus import gather, gather_for_tuning, is_for_calibration, is_held_out, read_exams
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


def test_tuning_learns_new_sentences_and_leaves_the_cache_valid(
    small_world, tmp_path, lines_file, monkeypatch
):
    # These starting weights know nothing that is worth going back to.
    monkeypatch.setattr("recommender.training.tuning.STARTING_SHARE", 0.1)
    first, tuned, cache = tmp_path / "first", tmp_path / "tuned", tmp_path / "states.sqlite"
    train(small_world, first, "bert", epochs=1, learning_rate=1e-5)
    exams = lines_file(*problems())
    judged = lines_file(
        {"idiom": "兴高采烈", "text": "他丢了钱，兴高采烈。", "correct": False}, name="judged.jsonl"
    )
    call_command(
        "train", small_world, judged, start_from=first, exams=[exams], cache=cache, output=tuned,
        epochs=25, batch_size=16, learning_rate=3e-3,
    )  # fmt: skip
    before, after = (evaluate(load("bert", weights=w), read_problems(exams), False) for w in (first, tuned))
    assert before.accuracy.value < 0.6 < 0.85 < after.accuracy.value

    uncached = shutil.copytree(tuned, tmp_path / "uncached")
    call_command("calibrate", exams, weights=tuned, cache=cache)
    call_command("calibrate", exams, weights=uncached)
    assert Manifest.read(tuned).calibration.choice == pytest.approx(
        Manifest.read(uncached).calibration.choice, abs=0.05
    )

    train(small_world, tmp_path / "other", "bert", epochs=1, seed=1)
    with pytest.raises(CommandError, match="states of other weights"):
        call_command("calibrate", exams, weights=tmp_path / "other", cache=cache)


def test_tuning_leaves_out_excluded_exam_items_and_those_kept_for_calibration(small_world, lines_file):
    exams, dev = lines_file(*problems()), lines_file(*problems()[:5], name="dev.jsonl")
    allowed = read_exams([exams], Exclusion([]))[5:]
    data = gather_for_tuning([small_world], [exams], [dev], per_idiom=2)
    assert [] != data.exams == [item for item in allowed if not is_for_calibration(item)] != allowed
    assert len(data.uses) == 2 * len(CUES)


def test_an_exam_item_is_compared_without_its_own_key_in_the_priors(small_world, tmp_path, lines_file):
    train(small_world, tmp_path / "model", "bilstm", epochs=1)
    solver = load("bilstm", weights=tmp_path / "model")
    (item,) = read_exams([lines_file(problems()[0])], Exclusion([]))
    solver.reader.priors.count_exam(*item)
    (unseen,) = compare_unseen(solver, [item])
    (seen,) = solver.compare([item.problem], {})
    assert not unseen.evidence["key_odds"].any()
    assert seen.evidence["key_odds"].argmax() == item.answer


def test_calibration_stores_exam_counts_and_notes(small_world, tmp_path, lines_file):
    folder = tmp_path / "model"
    train(small_world, folder, "bilstm", epochs=1)
    exam = {"text": "屋里____。", "options": ["鸦雀无声", "人山人海"], "answer": 0}
    note = {"idiom": "垂头丧气", "mistaken_for": ["兴高采烈"], "connotation": "贬义"}
    files = {"exams": [lines_file(exam, name="exams.jsonl")], "notes": [lines_file(note, name="notes.jsonl")]}
    counts = lines_file("人山人海\t70", name="counts.tsv")
    call_command("calibrate", lines_file(*problems()), model="bilstm", weights=folder, counts=counts, **files)
    priors = load("bilstm", weights=folder).reader.priors
    assert priors.occurrences == {"人山人海": 70}
    assert priors.key_odds("鸦雀无声") > Priors().key_odds("鸦雀无声") > priors.key_odds("人山人海")
    assert (priors.mistaken_for, priors.connotations["垂头丧气"]) == ({"垂头丧气": ["兴高采烈"]}, -1)


def test_a_use_is_compared_with_the_stored_examples_of_its_idiom(small_world, tmp_path, lines_file):
    folder = tmp_path / "model"
    train(small_world, folder, "bilstm", epochs=1)
    right, wrong = Slot("教室里安静，", "。"), Slot("广场上热闹，", "。")
    examples = lines_file(
        {"idiom": "鸦雀无声", "text": right.filled("鸦雀无声"), "correct": True},
        {"idiom": "鸦雀无声", "text": wrong.filled("鸦雀无声"), "correct": False},
        {"idiom": "人山人海", "text": wrong.filled("人山人海"), "correct": True},
        name="examples.jsonl",
    )
    call_command("calibrate", lines_file(*problems()), model="bilstm", weights=folder, examples=[examples])
    uses = [(right, "鸦雀无声"), (wrong, "鸦雀无声"), (wrong, "人山人海")]
    found = load("bilstm", weights=folder).reader.use_evidence(uses, {})
    fitting, misused, without_both_kinds = (evidence["like_right_examples"] for evidence, _, _ in found)
    assert fitting > misused and without_both_kinds == 0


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
