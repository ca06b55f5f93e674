"""Sparse matrices and the solvers against SciPy."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support import assert_close, assert_same, values

import troika


def laplacian(side, wind=0.0):
    line = scipy.sparse.diags_array([-1 - wind, 2 + wind, -1], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line).tocsr()


def test_products(device):
    dense = values((30, 20), np.float64)
    a = scipy.sparse.csc_array(dense * (dense > 0.5))
    matrix = troika.SparseMatrix(a, device=device)
    assert (matrix.shape, matrix.nnz, matrix.dtype) == (a.shape, a.nnz, a.dtype)
    for x in (values(20, np.float64), values((20, 3), np.float64)):
        assert_close(matrix @ x, a @ x, np.float64)
        assert_close(troika.spmv(a, x, alpha=2, device=device), 2 * a @ x, np.float64)
    assert_close(matrix.T @ np.ones(30), a.T @ np.ones(30), np.float64)


def test_duplicates_add(device):
    matrix = troika.SparseMatrix.from_coo([1, 0, 1], [2, 1, 2], [1.0, 2.0, 4.0], (2, 3), device=device)
    assert [part.numpy().tolist() for part in matrix.to_csr()] == [[0, 1, 2], [1, 2], [2, 5]]
    assert_same(troika.SparseMatrix.from_csc(*matrix.to_csc(), (2, 3)) @ np.ones(3), [2.0, 5.0])


def test_triangles_and_preconditioners(device):
    a, b = laplacian(8), values(64, np.float64)
    expected = scipy.sparse.linalg.spsolve_triangular(scipy.sparse.triu(a, format="csr"), b, lower=False)
    assert_close(troika.TriangularPlan(a, upper=True, device=device).solve(b), expected, np.float64)
    assert_same(troika.Preconditioner(a, "jacobi", device=device).apply(b), b / 4)


@pytest.mark.parametrize(("wind", "preconditioner"), [(0, None), (0, "ic0"), (0.5, None), (0.5, "ilu0")])
def test_solve(device, wind, preconditioner):
    a, b = laplacian(10, wind), values(100, np.float64)
    x, report = troika.solve(a, b, preconditioner=preconditioner, tolerance=1e-12, device=device)
    assert report.stop == "converged" and report.residual <= 1e-12
    np.testing.assert_allclose(x, scipy.sparse.linalg.spsolve(a, b), atol=1e-10)


def test_a_solve_that_stops_short_raises(device):
    with pytest.raises(troika.SolveError) as caught:
        troika.solve(laplacian(10), values(100), max_iterations=2, device=device)
    assert (caught.value.code, caught.value.report.iterations) == ("no_convergence", 2)


def test_an_exception_in_the_callback_ends_the_solve(device):
    with pytest.raises(ZeroDivisionError):
        troika.solve(laplacian(30), values(900), on_progress=lambda steps, residual: 1 / 0, device=device)
