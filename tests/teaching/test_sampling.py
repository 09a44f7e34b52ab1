from collections import Counter

from tagchain.progress import silent
from tagchain.segmentation.segmenter import Segmenter
from tagchain.teaching.sampling import sample_sentences


def sample(paths, words):
    return list(sample_sentences(paths, words, Segmenter.default(), silent))


def test_files_give_equal_shares_of_distinct_sentences_and_a_larger_sample_goes_on(tmp_path):
    for name, size in (("large", 400), ("small", 30)):
        (tmp_path / name).write_text("".join(f"A {name} w{n}.\n\n" for n in range(size)) * 2)
    paths = [tmp_path / "large", tmp_path / "small"]
    few, more, every = (sample(paths, words) for words in (160, 800, None))
    assert Counter(sentence[1] for sentence in few) == {"large": 20, "small": 20}
    assert few == more[:40]
    assert more == every[:200]
    assert len(set(every)) == len(every) == 430
