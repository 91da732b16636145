import torch
from sklearn.metrics import roc_auc_score

from arc_core.detectors.config import LearnerConfig
from arc_core.detectors.learner import Learner


def test_marks_on_a_plain_matrix_teach_what_the_prior_does_not_know():
    random = torch.Generator().manual_seed(0)
    features, prior = torch.randn(20, 3000, generator=random), torch.rand(3000, generator=random) + 0.5
    features[4, :100] += 3
    learnt = Learner(features, LearnerConfig()).score(prior, torch.arange(200, 230), torch.arange(15))
    odd = torch.arange(15, 3000) < 100
    assert roc_auc_score(odd, prior[15:]) < 0.6 < 0.93 < roc_auc_score(odd, learnt.scores[15:])
    assert learnt.share[15:100].mean() > 0.8
    assert 0.8 < learnt.scores.median() < 1.2
