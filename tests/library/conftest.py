import pytest
from yard import Yard


@pytest.fixture
def yard(request):
    return Yard(getattr(request, "param", "free"))
