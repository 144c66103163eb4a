"""Configuration: one set of typed parameters, which the catalog can read too."""

from functools import cached_property
from typing import Any

from kedro.config import OmegaConfigLoader
from kedro.framework.context import KedroContext
from omegaconf import OmegaConf

from stock_news.parameters import Parameters, check_parameters


class ConfigLoader(OmegaConfigLoader):
    """Lets the catalog write `${parameter:output_dir}`, wherever that parameter was set."""

    @cached_property
    def typed(self) -> Parameters:
        return check_parameters(self["parameters"])

    def __getitem__(self, key: str) -> Any:
        if key == "catalog":
            parameters = self.typed
            OmegaConf.register_new_resolver(
                "parameter", lambda name: getattr(parameters, name), replace=True
            )
        return super().__getitem__(key)


class Context(KedroContext):
    """Hands every node its parameters as the typed sections of `Parameters`."""

    @property
    def params(self) -> dict[str, Any]:
        assert isinstance(self.config_loader, ConfigLoader)
        return dict(self.config_loader.typed)
