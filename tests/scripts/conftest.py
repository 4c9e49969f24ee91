import pytest

pytest.register_assert_rewrite("sweep_rig")

from sweep_rig import Rig  # noqa: E402


@pytest.fixture
def rig(tmp_path):
    home = tmp_path / "it's a $folder"
    home.mkdir()
    rig = Rig(home)
    yield rig
    rig.release()
