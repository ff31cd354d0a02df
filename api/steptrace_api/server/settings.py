"""The server's settings. Each comes from STEPTRACE_<NAME> in the environment."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STEPTRACE_", frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: PositiveInt = 1
    """Server processes. All that follows is for each of them."""
    inline_seconds: NonNegativeFloat = 0.01
    """CPU time that a request gets in the server process."""
    quick_seconds: NonNegativeFloat = 0.2
    """CPU time that it then gets in the quick lane, before it counts as heavy."""
    quick_workers: PositiveInt = 2
    quick_queue: NonNegativeInt = 512
    heavy_workers: PositiveInt = 2
    heavy_queue: NonNegativeInt = 16
    niceness: int = Field(default=10, ge=0, le=19)
    """How far heavy workers give way to the server. Quick workers give way half as far."""
    deadline_seconds: PositiveFloat = Field(default=30, le=86_400)
    """How long a request may wait for a worker, and then how long it may run."""
    memory_mb: PositiveInt = 1024
    cache_mb: NonNegativeInt = 32
    max_age_seconds: NonNegativeInt = 3600
    access_log: bool = True
