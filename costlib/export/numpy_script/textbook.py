"""Each cost and each update rule as the Python that a textbook would print.

`$name` stands for a comment, which the catalogues hold under `share.script`.
"""

from dataclasses import dataclass

from costlib.core.costs.cost import Task


@dataclass(frozen=True)
class CostCode:
    """Each part is its working lines, and then the expression that it comes to."""

    value: tuple[str, ...]
    gradient: tuple[str, ...]
    hessian: tuple[str, ...] = ()


_RESIDUALS = "r = X @ theta - y  # $residuals"
_CHANCES = "p = sigmoid(X @ theta)"
_SOFTMAX = "p = np.exp(log_softmax(X @ theta.T))"

LINK_CODE: dict[Task, str] = {
    "regression": "",
    "binary": """\
def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))  # $sigmoid""",
    "multiclass": """\
def log_softmax(z):
    z = z - z.max(axis=1, keepdims=True)  # $softmax
    return z - np.log(np.exp(z).sum(axis=1, keepdims=True))""",
}

COST_CODE = {
    "mse": CostCode(
        (_RESIDUALS, "np.mean(r**2)"),
        (_RESIDUALS, "2 * X.T @ r / len(y)"),
        ("2 * X.T @ X / len(y)",),
    ),
    "half_mse": CostCode(
        (_RESIDUALS, "np.sum(r**2) / (2 * len(y))"),
        (_RESIDUALS, "X.T @ r / len(y)"),
        ("X.T @ X / len(y)",),
    ),
    "mae": CostCode(
        (_RESIDUALS, "np.mean(np.abs(r))"),
        (_RESIDUALS, "X.T @ np.sign(r) / len(y)"),
    ),
    "huber": CostCode(
        (
            _RESIDUALS,
            "np.mean(np.where(abs(r) <= DELTA, r**2 / 2, DELTA * (abs(r) - DELTA / 2)))",
        ),
        (_RESIDUALS, "X.T @ np.clip(r, -DELTA, DELTA) / len(y)"),
        (
            "bend = DELTA / np.maximum(abs(X @ theta - y), DELTA)  # $reweighted",
            "X.T * bend @ X / len(y)",
        ),
    ),
    "binary_cross_entropy": CostCode(
        (
            "z = X @ theta",
            "log_p, log_not_p = -np.logaddexp(0, -z), -np.logaddexp(0, z)  # $logs",
            "-np.mean(y * log_p + (1 - y) * log_not_p)",
        ),
        (_CHANCES, "X.T @ (p - y) / len(y)"),
        (_CHANCES, "X.T * (p * (1 - p)) @ X / len(y)"),
    ),
    "cross_entropy": CostCode(
        ("log_p = log_softmax(X @ theta.T)", "-np.mean(np.sum(y * log_p, axis=1))"),
        (_SOFTMAX, "(p - y).T @ X / len(y)"),
        (
            _SOFTMAX,
            "K = range(len(theta))",
            "blocks = [[X.T * (p[:, j] * ((j == k) - p[:, k])) @ X for k in K] for j in K]",
            "np.block(blocks) / len(y)",
        ),
    ),
    "sigmoid_mse": CostCode(
        (_CHANCES, "np.mean((p - y) ** 2)"),
        (_CHANCES, "X.T @ (2 * (p - y) * p * (1 - p)) / len(y)"),
        (
            _CHANCES,
            "bend = 2 * p * (1 - p) * (p * (1 - p) + (p - y) * (1 - 2 * p))",
            "X.T * bend @ X / len(y)",
        ),
    ),
}

#: `{rate}` is the step's learning rate, `{rows}` the examples that it uses, and `{scaled}` puts
#: a Hessian's parameters on one scale where they need it.
UPDATE_CODE = {
    "gd": ("theta = theta - {rate} * g",),
    "momentum": ("v = MOMENTUM * v + g", "theta = theta - {rate} * v"),
    "nesterov": ("v = MOMENTUM * v + g", "theta = theta - {rate} * (g + MOMENTUM * v)"),
    "adagrad": ("s = s + g**2", "theta = theta - {rate} * g / (np.sqrt(s) + EPSILON)"),
    "rmsprop": (
        "s = RHO * s + (1 - RHO) * g**2",
        "theta = theta - {rate} * g / (np.sqrt(s) + EPSILON)",
    ),
    "adam": (
        "m = BETA1 * m + (1 - BETA1) * g",
        "v = BETA2 * v + (1 - BETA2) * g**2",
        "m_hat = m / (1 - BETA1 ** (step + 1))",
        "v_hat = v / (1 - BETA2 ** (step + 1))",
        "theta = theta - {rate} * m_hat / (np.sqrt(v_hat) + EPSILON)",
    ),
    "newton": (
        "bends, axes = np.linalg.eigh(hessian(theta, {rows}){scaled})",
        "kept = abs(bends) > FLAT  # $pseudo_inverse",
        "inverse = axes[:, kept] / bends[kept] @ axes[:, kept].T{scaled}",
        "theta = theta - {rate} * (inverse @ g.ravel()).reshape(theta.shape)",
    ),
}

BATCHES_CODE = """\
def batches():
    # $batches
    generator = np.random.default_rng(SEED)
    while True:
        order = generator.permutation(len(y))
        for first in range(0, len(y), BATCH_SIZE):
            yield order[first : first + BATCH_SIZE]"""
