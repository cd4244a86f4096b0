"""The window of `render_mode="human"`."""

import importlib.util
from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled
from numpy.typing import NDArray


class Window:
    """Opens with its first frame. Once the user has closed it, frames are dropped."""

    def __init__(self, title: str, fps: int) -> None:
        if importlib.util.find_spec("pygame") is None:
            raise DependencyNotInstalled('a window needs: pip install "target-gym-rs[display]"')
        self._title, self._fps = title, fps
        self._clock: Any = None
        self._dismissed = False

    def show(self, frame: NDArray[np.uint8]) -> None:
        """Show a frame, no sooner than the frame rate allows."""
        import pygame

        if self._dismissed:
            return
        size = frame.shape[1], frame.shape[0]
        screen = pygame.display.get_surface()
        if screen is None or self._clock is None:
            pygame.display.init()
            pygame.display.set_caption(self._title)
            screen, self._clock = pygame.display.set_mode(size), pygame.time.Clock()
        screen.blit(pygame.image.frombuffer(frame.tobytes(), size, "RGB"), (0, 0))
        pygame.display.flip()
        self._clock.tick(self._fps)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self._dismissed = True
            self.close()

    def close(self) -> None:
        """Close it, if it is open."""
        if self._clock is not None:
            import pygame

            pygame.display.quit()
            self._clock = None

    def __reduce__(self) -> tuple[type["Window"], tuple[str, int]]:
        return Window, (self._title, self._fps)
