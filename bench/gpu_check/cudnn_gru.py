"""The peer of scripts/gpu-check: cuDNN's GRU through PyTorch, with its windows already on the GPU."""

import time
from dataclasses import dataclass

import torch

PRECISIONS = {"float16": torch.float16, "bfloat16": torch.bfloat16, "TF32": torch.float32}
BATCHES = (2048, 8192, 32768, 131072, 524288)
MOST_BATCH_UNITS = 2**23  # beyond this, the gates of a batch outgrow 32-bit indexes


@dataclass(frozen=True)
class Timing:
    windows_a_second: float
    precision: str
    batch: int


class Peer(torch.nn.Module):
    """The network without masking, which cuDNN has no way to do and which would only add work."""

    def __init__(self, inputs: int, gru: list[int], dense: list[int]) -> None:
        super().__init__()
        layers = []
        if len(set(gru)) == 1:  # one call lets cuDNN schedule the layers together
            layers.append(torch.nn.GRU(inputs, gru[0], num_layers=len(gru), bidirectional=True))
        else:
            widths = [inputs] + [2 * units for units in gru[:-1]]
            layers += [torch.nn.GRU(widths[i], units, bidirectional=True) for i, units in enumerate(gru)]
        self.gru = torch.nn.ModuleList(layers)
        head: list[torch.nn.Module] = []
        width = 2 * gru[-1]
        for units in dense:
            head += [torch.nn.Linear(width, units), torch.nn.ReLU()]
            width = units
        self.head = torch.nn.Sequential(*head, torch.nn.Linear(width, 1), torch.nn.Sigmoid())

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        """`windows` is [rows, batch, inputs], the order that cuDNN takes without a copy."""
        for layer in self.gru:
            windows = layer(windows)[0]
        scores: torch.Tensor = self.head(windows[len(windows) // 2])
        return scores


def rate(peer: Peer, windows: torch.Tensor, seconds: float) -> float:
    def run(rounds: int) -> float:
        start = time.perf_counter()
        for _ in range(rounds):
            scores = peer(windows)
        scores[0].item()  # waits for the GPU
        return time.perf_counter() - start

    run(2)
    rounds = 1 + int(seconds / run(1))
    return float(rounds * windows.shape[1] / run(rounds))


def best_timing(rows: int, inputs: int, gru: list[int], dense: list[int], small: bool) -> Timing:
    """The fastest of every precision and batch size. `small` only tries the code out, on the CPU."""
    device = "cpu" if small else "cuda"
    if not small and not (torch.cuda.is_available() and torch.backends.cudnn.is_available()):
        raise RuntimeError("this PyTorch has no GPU or no cuDNN")
    torch.backends.cudnn.allow_tf32 = True
    torch.backends.cuda.matmul.allow_tf32 = True
    timings = []
    failure = ""
    for precision, dtype in PRECISIONS.items():
        peer = Peer(inputs, gru, dense).to(device, dtype).eval()
        for batch in [4] if small else [b for b in BATCHES if b * max(gru) <= MOST_BATCH_UNITS]:
            try:
                with torch.inference_mode():
                    windows = torch.randn(rows, batch, inputs, device=device, dtype=dtype)
                    timings.append(Timing(rate(peer, windows, 0 if small else 0.1), precision, batch))
            except RuntimeError as error:  # out of memory, or beyond cuDNN's sizes
                failure = str(error)
                break
        torch.cuda.empty_cache()
    if not timings:
        raise RuntimeError(failure)
    return max(timings, key=lambda timing: timing.windows_a_second)


def versions() -> str:
    return f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}"
