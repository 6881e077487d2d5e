"""Run some pipelines with ZenML, in the database under $ZENML_CONFIG_PATH."""

from zenml import Model, log_metadata, pipeline, step


@step
def load(size: int) -> list[int]:
    return list(range(size))


@step
def train(rows: list[int]) -> float:
    log_metadata({"rows": len(rows)})
    return sum(rows) / len(rows)


@pipeline
def training(size: int):
    train(load(size))


if __name__ == "__main__":
    for number in range(8):
        model = Model(name=f"model{number % 3}", version=f"v{number}")
        training.with_options(model=model, tags=[f"team{number % 2}"])(3 + number % 5)
