"""Random rotations of the features."""

from collections.abc import Callable

import numpy as np
import scipy

from ..array_types import Matrix, Vector

# Up to this size a uniformly random rotation costs no more than a draw. Below it, Fourier transforms mix too little.
MOST_FOR_UNIFORM = 64


def random_orthonormal(rows: int, columns: int, rng: np.random.Generator) -> Matrix:
    """A uniformly random matrix with orthonormal columns, for rows ≥ columns."""
    gaussian = rng.standard_normal((columns, rows)).T
    basis, triangle = scipy.linalg.qr(gaussian, mode="economic", overwrite_a=True, check_finite=False)
    basis *= np.sign(triangle.diagonal())  # without this, the signs that QR chooses would bias it
    return basis


class RandomRotation:
    """An exactly orthogonal map of m features, whose entries look like independent normal values.

    A uniformly random one takes m² numbers. This one shuffles the features, and then twice flips their signs at random
    and takes their Fourier transform, at O(m log m) a row. The transform is slow at lengths with large prime factors,
    so the first covers the longest fast length from the left, and the second from the right.
    """

    def __init__(self, m: int, rng: np.random.Generator) -> None:
        self.order = rng.permutation(m)
        self._first_signs, self._signs = rng.choice([-1.0, 1.0], (2, m))
        self._uniform = random_orthonormal(m, m, rng) if m <= MOST_FOR_UNIFORM else None
        self._length = 2 * scipy.fft.prev_fast_len(max(m // 2, 1))

    def turn(self, vector: Vector) -> Vector:
        return self.turn_shuffled(self._first_signs * vector[self.order])

    def turn_shuffled(self, rows: Matrix) -> Matrix:
        """Turn rows whose columns have been shuffled and flipped once. The argument may be overwritten."""
        if self._uniform is not None:
            return rows @ self._uniform
        _transform(rows[..., : self._length], np.fft.fft)
        rows *= self._signs
        _transform(rows[..., -self._length :], np.fft.fft)
        return rows

    def turn_back(self, vector: Vector) -> Vector:
        """The inverse of `turn`."""
        if self._uniform is not None:
            shuffled = self._uniform @ vector
        else:
            shuffled = vector.copy()
            _transform(shuffled[-self._length :], np.fft.ifft)
            shuffled *= self._signs
            _transform(shuffled[: self._length], np.fft.ifft)
        original = np.empty_like(shuffled)
        original[self.order] = self._first_signs * shuffled
        return original


def _transform(rows: Matrix, fourier: Callable[..., object]) -> None:
    """Transform in place. Read as pairs of real and imaginary parts, a unitary map is an orthogonal one."""
    pairs = rows.view(complex)
    fourier(pairs, norm="ortho", out=pairs)
