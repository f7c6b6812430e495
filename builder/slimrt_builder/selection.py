"""From what was traced to what is shipped."""

from collections.abc import Iterable

from .catalogue import Variant, full_catalogue


def select(traced: Iterable[str]) -> frozenset[str]:
    """The traced components, the general kernel behind each variant, and the whole API."""
    catalogue = full_catalogue()
    components = [catalogue[component] for component in traced]
    generals = [component.general for component in components if isinstance(component, Variant)]
    api = [component.id for component in catalogue.values() if component.kind == "api"]
    return frozenset([*(component.id for component in components), *generals, *api])


def requirements(selected: Iterable[str]) -> list[str]:
    """What a wheel of these components depends on, in pip's syntax."""
    optional = {full_catalogue()[component].requires for component in selected}
    return ["numpy>=1.24", *sorted(optional - {""})]
