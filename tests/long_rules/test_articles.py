import random
from dataclasses import replace

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.segmentation.words.contractions import Contractions
from tagchain.training.long_rules.stage import with_long_rules

DEFINITE, INDEFINITE = "DET|Definite=Def", "DET|Definite=Ind"
VERB = "VERB|Mood=Ind"
WITH_DE, WITHOUT_DE = ("parle", "rêve"), ("mange", "voit")


def sentence(verb, adverbs, phrase):
    return [("il", "PRON"), (verb, VERB), *[("très", "ADV")] * adverbs, *phrase, ("noix", "NOUN")]


def article_cost(tagger, verb):
    """What the best path with the article costs, less the best with the preposition."""
    ranked = tagger.n_best(["il", verb, "très", "très", "très", "des", "noix"], 50, expand=True)
    costs = {words[5][0]: cost for words, cost in reversed(ranked)}
    return costs["des"] - costs["de"]


def test_other_determiners_teach_what_des_hides(tmp_path):
    phrases = [("de", "ADP"), ("ces", DEFINITE)], [("une", INDEFINITE)]
    doubtful = [("de", "ADP"), ("les", DEFINITE)], [("des", INDEFINITE)]
    # The treebank gives no hint: every verb has every kind of phrase.
    verbs, rng = WITH_DE + WITHOUT_DE, random.Random(0)
    treebank = [sentence(v, n, p) for v in verbs for n in range(4) for p in phrases + doubtful]
    lexicon = tmp_path / "forms.tsv"
    rows = "".join(f"{verb}\t{verb}\tVERB\tMood=Ind\n" for verb in verbs)
    lexicon.write_text("form\tlemma\tupos\tfeats\n" + rows, "utf-8")
    model = Tagger.train(treebank, tagset="upos+feats", lexicon=lexicon).model
    model = replace(model, contractions=Contractions({"des": [("des",), ("de", "les")]}, {}))
    text = [["il", "voit", "des", "noix", str(number)] for number in range(100)]
    for number in range(14_000):
        verb = rng.choice(verbs)
        words = sentence(verb, rng.randrange(4), phrases[verb in WITHOUT_DE])
        text.append([*(form for form, _ in words), str(number)])
    taggers = Tagger.of(model), Tagger.of(with_long_rules(model, [Batch.of_words(text)]))
    for verb in verbs:
        before, after = (article_cost(tagger, verb) for tagger in taggers)
        assert after - before > 2 if verb in WITH_DE else after - before < -2
