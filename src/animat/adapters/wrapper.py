"""Happiness as the reward of any Gymnasium environment. This does not import JAX."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from pydantic import ValidationError

from animat.errors import AnimatError, FieldError, require_known, unknown
from animat.motivation import Happiness, Motivation, Variables

Info = dict[str, Any]
Picker: TypeAlias = int | str | Callable[[Any, Info], Any]
"""An index into the observation, a key of it or of `info`, or a function of the two."""


class HappinessReward(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Replaces the reward with the change in the `happiness` of some `variables` (Eq. 3.2).

    `happiness` is a motivation, a table like one in a scenario, or a function that takes the
    variables as keywords. The environment's own reward goes to `info["original_reward"]`.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        happiness: Motivation | Mapping[str, Any] | Callable[..., float],
        variables: Mapping[str, Picker],
    ) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(
            self, happiness=happiness, variables=variables, _disable_deepcopy=True
        )
        gymnasium.Wrapper.__init__(self, env)
        self.happiness = _from_table(happiness) if isinstance(happiness, Mapping) else happiness
        self.variables = dict(variables)
        if isinstance(self.happiness, Motivation):
            for variable, field in self.happiness.variables().items():
                require_known(f"happiness.{field}", "variable", variable, self.variables)
        self._before: Variables | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._before = self._read(observation, info)
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if self._before is None:
            raise gymnasium.error.ResetNeeded("call reset() first.")
        observation, original, terminated, truncated, info = self.env.step(action)
        before, after = self._before, self._read(observation, info)
        self._before = after
        with np.errstate(all="ignore"):
            if isinstance(self.happiness, Motivation):
                reward = self.happiness.reward(before, action, after, terminated)
            else:
                reward = self.happiness(**after) - self.happiness(**before)
            if not np.isfinite(reward):
                raise self._not_finite(before, after)
        info = info | {"original_reward": original}
        return observation, float(reward), terminated, truncated, info

    def _read(self, observation: Any, info: Info) -> Variables:
        return {name: _pick(name, how, observation, info) for name, how in self.variables.items()}

    def _not_finite(self, before: Variables, after: Variables) -> AnimatError:
        field, names = "happiness", list(after)
        if isinstance(self.happiness, Happiness) and (
            culprit := self.happiness.non_finite(after) or self.happiness.non_finite(before)
        ):
            field, names = f"happiness.{culprit[0]}", [culprit[1]]
        change = ", ".join(
            f"{key} went from {before[key]:.4g} to {after[key]:.4g}" for key in names
        )
        return FieldError(
            field, f"the reward is not finite when {change}. Clip the variable, or set `over`."
        )


def _from_table(table: Mapping[str, Any]) -> Any:
    try:
        return Motivation.from_table(dict(table))
    except ValidationError as error:
        detail = error.errors()[0]
        path, cause = ["happiness", *map(str, detail["loc"])], detail.get("ctx", {}).get("error")
        if isinstance(cause, FieldError):
            raise FieldError(".".join(filter(None, [*path, cause.field])), cause.problem) from None
        raise FieldError(".".join(path), f"{detail['msg']}.") from None


def _pick(name: str, picker: Picker, observation: Any, info: Info) -> np.float64:
    field = f"variables.{name}"
    if callable(picker):
        value = picker(observation, info)
    elif isinstance(picker, str):
        parts = observation if isinstance(observation, Mapping) else {}
        if picker in parts and picker in info:
            raise FieldError(
                field, f"both the observation and info hold {picker!r}. Use a function."
            )
        if picker not in parts and picker not in info:
            problem = unknown("key", picker, [str(key) for key in (*parts, *info)])
            raise FieldError(field, f"{problem} Both reset() and step() must give it.")
        value = parts[picker] if picker in parts else info[picker]
    else:
        try:
            value = observation[picker]
        except (LookupError, TypeError):
            raise FieldError(field, f"the observation has no index {picker!r}.") from None
    number = np.asarray(value)
    if number.size != 1 or number.dtype.kind not in "biuf":
        raise FieldError(field, f"should be one number, not {value!r:.60}. Use a function.")
    return np.float64(number.item())
