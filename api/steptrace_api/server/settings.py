"""The server's settings. Each comes from STEPTRACE_<NAME> in the environment."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STEPTRACE_", env_ignore_empty=True, frozen=True)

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
    stall_seconds: PositiveFloat = Field(default=30, le=86_400)
    """How long a client may go without sending its request or reading its answer."""
    memory_mb: int = Field(default=1024, ge=128, le=2**30)
    """For each worker. With much less than the least, it cannot load its libraries."""
    bodies_mb: int = Field(default=128, ge=4)
    """For all the bodies that are arriving or waiting. The least holds one of the largest."""
    cache_mb: NonNegativeInt = 32
    max_age_seconds: NonNegativeInt = 3600
    access_log: bool = True
