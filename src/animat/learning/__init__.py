"""PPO: pretraining a species, and learning within one life."""

from animat.learning.settings import AnyLearner, Fast, Learner, Lifelong, Thesis
from animat.learning.training import Pupil, Trainer

__all__ = ["AnyLearner", "Fast", "Learner", "Lifelong", "Pupil", "Thesis", "Trainer"]
