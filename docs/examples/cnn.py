"""Train a small convolutional network on digits whose labels are wrong 30% of the time."""

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

from learners.torch import NoiseMatrixLoss
from samplers.multiclass import MatrixNoise


def make_network(side):
    """Two convolutions, for grey images of ``side`` by ``side`` pixels in ten classes."""
    return nn.Sequential(
        nn.Conv2d(1, 16, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(16, 32, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Dropout(0.5),
        nn.Linear(32 * (side // 4) ** 2, 10),
    )


def train(images, labels, loss, *, epochs, seed):
    """Yield the network, ready to predict, after each epoch."""
    torch.manual_seed(seed)
    network = make_network(images.shape[-1])
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3)
    for _ in range(epochs):
        network.train()
        for batch in torch.randperm(len(images)).split(32):
            optimiser.zero_grad()
            loss(network(images[batch]), labels[batch]).backward()
            optimiser.step()
        if isinstance(loss, NoiseMatrixLoss):
            loss.update()
        yield network.eval()


@torch.no_grad()
def error(network, images, labels):
    predicted = torch.cat([network(batch).argmax(dim=1) for batch in images.split(200)])
    return (predicted != labels).float().mean().item()


def main():
    X, y = load_digits(return_X_y=True)
    images = torch.tensor(X / 16, dtype=torch.float32).reshape(-1, 1, 8, 8)
    training, test = train_test_split(range(len(y)), train_size=1200, random_state=0)
    given = torch.tensor(MatrixNoise.pair(0.3, 10).corrupt(None, y[training], random_state=0))

    noise_loss = NoiseMatrixLoss(10)
    for name, loss in [("cross-entropy", nn.CrossEntropyLoss()), ("noise matrix", noise_loss)]:
        *_, network = train(images[training], given, loss, epochs=20, seed=0)
        print(f"{name}: test error {error(network, images[test], torch.tensor(y[test])):.1%}")
    print("learned P(given | true):", noise_loss.noise_matrix.numpy().round(2), sep="\n")


if __name__ == "__main__":
    main()
