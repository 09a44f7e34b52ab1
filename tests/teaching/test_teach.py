"""`teach`, run for real. These are skipped where torch is absent."""

import json
import random
import shutil

import pytest
from harbour import HARBOUR, run

from tagchain import TagchainError
from tagchain.corpus.reading import read

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from tagchain.corpus.tagged import load_corpora  # noqa: E402
from tagchain.progress import silent  # noqa: E402
from tagchain.teaching import fine_tuning  # noqa: E402
from tagchain.teaching.quantisation import quantised  # noqa: E402
from tagchain.teaching.settings import TeacherSettings  # noqa: E402
from tagchain.teaching.teach import teach, trained_teacher  # noqa: E402

NOUNS = ["filets", "rames", "voiles", "cordes"]


def block(words):
    lines, number = [], 0
    for word in words:
        if word == "de+les":
            lines.append(f"{number + 1}-{number + 2}\tdes" + "\t_" * 8)
        for form, tag in [("de", "ADP"), ("les", "DET")] if word == "de+les" else [word]:
            number += 1
            lines.append(f"{number}\t{form}\t_\t{tag}" + "\t_" * 6)
    return "\n".join(lines) + "\n\n"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A treebank in which the verb decides on `des`, some text, and a tiny untrained encoder."""
    folder, chance = tmp_path_factory.mktemp("teach"), random.Random(0)
    verbs = [("vend", ("des", "DET")), ("parle", "de+les")] * 100
    (folder / "train.conllu").write_text(
        "".join(
            block(
                [
                    ("Il", "PRON"),
                    (verb, "VERB"),
                    des,
                    (chance.choice(NOUNS), "NOUN"),
                    (".", "PUNCT"),
                ]
            )
            for verb, des in verbs
        )
    )
    lines = [f"Il {verb} des {noun}." for verb in ("vend", "parle") for noun in NOUNS]
    (folder / "text.txt").write_text("\n\n".join(lines * 2))
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "il",
        "vend",
        "parle",
        "des",
        ".",
        *NOUNS,
    ]
    (folder / "encoder").mkdir()
    (folder / "encoder" / "vocab.txt").write_text("\n".join(pieces))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder / "encoder")
    return folder


def test_the_teacher_chooses_readings_and_the_student_names_it(files, tmp_path):
    silver, model = tmp_path / "silver.conllu.gz", tmp_path / "model"
    options = "--text", files / "text.txt", "--teacher", files / "encoder", "--passes", 40
    result = run("teach", files / "train.conllu", *options, "-o", silver)
    assert "100.00% of" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == [silver.name]
    sentences = list(read(silver))
    assert len(sentences) == 8
    assert all(bool(each.multiwords) == ("parle" in each.forms) for each in sentences)

    run("train", files / "train.conllu", "--silver", silver, "-o", model)
    sources = json.loads(run("info", "-m", model, "--json").stdout)["sources"]
    assert sources[1]["role"] == "silver, model-labelled by encoder"


@pytest.mark.parametrize("kind", [torch.float16, torch.bfloat16])
def test_an_encoder_saved_in_sixteen_bits_is_taught(files, tmp_path, kind):
    encoder = shutil.copytree(files / "encoder", tmp_path / "encoder")
    transformers.AutoModel.from_pretrained(encoder).to(kind).save_pretrained(encoder)
    options = "--text", files / "text.txt", "--teacher", encoder, "--passes", 40
    result = run("teach", files / "train.conllu", *options, "-o", tmp_path / "silver.conllu")
    assert "100.00% of" in result.stderr


def test_a_killed_run_resumes_to_the_same_output(files, tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tuning, "_SECONDS_BETWEEN_SAVES", 0)
    corpora, kind = load_corpora([files / "train.conllu"])
    settings = TeacherSettings(str(files / "encoder"), passes=2)

    def steps_of_run(name, killed_at=None):
        steps = []

        def progress(stage, done, total):
            if stage.startswith("Fine-tuning"):
                if done == killed_at:
                    raise KeyboardInterrupt
                steps.append(done)

        output, work = tmp_path / f"{name}.conllu", tmp_path / name
        teach(corpora, kind, None, [files / "text.txt"], output, settings, work, progress)
        return steps

    whole = steps_of_run("whole")
    with pytest.raises(KeyboardInterrupt):
        steps_of_run("resumed", killed_at=4)
    assert not (tmp_path / "resumed.conllu").exists()
    assert steps_of_run("resumed") == whole[4:]
    assert (tmp_path / "resumed.conllu").read_text() == (tmp_path / "whole.conllu").read_text()


def test_a_teacher_with_eight_bit_weights_labels_as_the_original_does(files, tmp_path):
    (corpus,), kind = load_corpora([files / "train.conllu"])
    settings = TeacherSettings(str(files / "encoder"), passes=40)
    teacher = trained_teacher([corpus.sentences], kind, settings, tmp_path / "saved", silent)
    text = [["Il", verb, "des", noun, "."] for verb in ("vend", "parle") for noun in NOUNS]
    quick = quantised(teacher, text[::3])

    def linear_layers(model):
        return sum(type(layer) is torch.nn.Linear for layer in model.encoder.modules())

    assert linear_layers(teacher) > linear_layers(quick) == 0
    for ours, original in zip(
        *(each.label(text).values() for each in (quick, teacher)), strict=True
    ):
        assert (ours.forms, ours.columns["tag"]) == (original.forms, original.columns["tag"])
        confidences = (list(map(float, each.columns["confidence"])) for each in (ours, original))
        assert next(confidences) == pytest.approx(next(confidences), abs=0.03)


def test_a_folder_that_holds_no_encoder_gets_a_message(files, tmp_path):
    options = "--text", files / "text.txt", "--teacher", tmp_path
    result = run("teach", HARBOUR, *options, "-o", tmp_path / "silver.conllu")
    assert result.exit_code == 1
    assert "cannot be loaded" in result.stderr
    assert not any(tmp_path.iterdir())


def test_span_labels_are_taught_and_a_users_folder_is_left_alone(files, tmp_path):
    corpus, silver = tmp_path / "names.tsv", tmp_path / "silver.conllu"
    corpus.write_text("Il\tB-PER\nvend\tO\ndes\tO\nrames\tO\n\n" * 20)
    notes = tmp_path / "silver.conllu.work" / "drafts" / "notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    run("teach", corpus, "--text", files / "text.txt", "--teacher", files / "encoder", "-o", silver)
    assert sorted(notes.parents[1].rglob("*")) == [notes.parent, notes]
    assert run("train", corpus, "--silver", silver, "-o", tmp_path / "model").exit_code == 0
    result = run("train", HARBOUR, "--silver", silver, "-o", tmp_path / "model")
    assert "none of the corpus's tags" in result.stderr


def test_one_sentence_is_too_few_to_hold_one_out(files, tmp_path):
    (tmp_path / "one.conllu").write_text(block([("Il", "PRON"), ("vend", "VERB")]))
    options = "--text", files / "text.txt", "--teacher", files / "encoder"
    result = run("teach", tmp_path / "one.conllu", *options, "-o", tmp_path / "silver.conllu")
    assert "give --dev" in result.stderr


def test_a_small_pretrained_encoder_learns_a_treebank(corpora, tmp_path):
    """It is slow, and downloads 90 MB."""
    loaded, kind = load_corpora([corpora / "en_ewt/dev.conllu.gz"])
    settings = TeacherSettings("sentence-transformers/all-MiniLM-L6-v2", 3, passes=1, words=500)
    output = tmp_path / "silver.conllu"
    texts = [corpora / "en_lines/dev.conllu.gz"]
    score = teach(loaded, kind, None, texts, output, settings, tmp_path, lambda *_: None)
    assert score.coarse > 0.7
    assert 500 <= sum(len(each.tokens) for each in read(output)) < 620


def test_a_checkpoint_of_other_tags_is_named(files, tmp_path):
    (corpus,), kind = load_corpora([files / "train.conllu"])
    saved = TeacherSettings(str(files / "encoder"), passes=1), tmp_path / "saved", silent
    trained_teacher([corpus.sentences[:1]], kind, *saved)
    with pytest.raises(TagchainError, match="saved was saved for other tags"):
        trained_teacher([corpus.sentences], kind, *saved)
