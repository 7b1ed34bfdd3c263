"""The SOAP optimiser (Vyas et al. 2024): Adam, along the principal axes of the gradients."""

import numpy as np

_MOMENTUM, _MEMORY = 0.95, 0.99
_STEPS_BETWEEN_AXES = 40


class Soap:
    """For one stack of matrices."""

    def __init__(self, shape: tuple[int, int, int]) -> None:
        count, rows, columns = shape
        self._momentum, self._variance = np.zeros(shape, "f4"), np.zeros(shape, "f4")
        self._products = [np.zeros((count, size, size), "f4") for size in (rows, columns)]
        self._axes = [np.eye(size, dtype="f4")[None] for size in (rows, columns)]
        self._steps = 0

    def step(self, gradients: np.ndarray) -> np.ndarray:
        """The direction in which the loss grows, with entries of about 1 at most."""
        self._steps += 1
        self._momentum += (1 - _MOMENTUM) * (gradients - self._momentum)
        if self._steps % 4 == 1:
            self._products[0] += 0.03 * (gradients @ _transposed(gradients) - self._products[0])
            self._products[1] += 0.03 * (_transposed(gradients) @ gradients - self._products[1])
        if self._steps % _STEPS_BETWEEN_AXES == 1:
            self._renew_axes()
        left, right = self._axes
        self._variance += (1 - _MEMORY) * (
            (_transposed(left) @ gradients @ right) ** 2 - self._variance
        )
        spread = np.sqrt(self._variance / (1 - _MEMORY**self._steps)) + 1e-6
        return left @ (_transposed(left) @ self._momentum @ right / spread) @ _transposed(right)

    def _renew_axes(self) -> None:
        axes = [np.linalg.eigh(each.astype(float))[1].astype("f4") for each in self._products]
        left, right = (_transposed(new) @ old for new, old in zip(axes, self._axes, strict=True))
        self._variance = left**2 @ self._variance @ _transposed(right**2)
        self._axes = axes
        for numbers in (self._momentum, self._variance, *self._products, *axes):
            numbers[abs(numbers) < 1e-15] = 0  # subnormal floats are slow


def _transposed(matrices: np.ndarray) -> np.ndarray:
    return matrices.swapaxes(-1, -2)
