"""What a candidate path is judged by. Its score is the sum of each feature's amount times its weight."""

Features = tuple[tuple[str, float], ...]

WEIGHTS = {
    # What the path holds on to
    "microdata": 1.2,
    "id": 0.9,
    "class": 0.8,
    "data_attribute": 0.6,
    "link_pattern": 0.4,
    "rare_tag": 0.6,
    "other_attribute": -0.2,
    "numbered_hook": -0.4,  # col-6, item2
    "named_hook": 0.6,  # it is called as the field is
    "class_word": 0.05,  # one word of the class outlasts the whole of it
    "label": 0.3,
    "label_likeness": 1.6,
    "label_distance": -0.8,
    "label_stem": -0.2,
    "neighbour": -0.5,  # an icon or other element before the value
    "crowd": -0.3,  # the logarithm of how many elements the anchor matches
    "unanchored": -0.3,
    "step": -0.1,
    "hooked_step": 0.05,
    "position": -0.4,
    "from_end": -0.2,
    "filter": -0.5,
    "union": -1.0,
    "sweep": -0.3,  # thousands of elements that each page makes it test
    # How the value is taken from the element
    "text_node": -0.3,
    "attribute": -1.5,
    "cut": -1.2,
    "cut_by_label": 1.6,
    "without": -0.5,
    # Which occurrence of the marked text it takes
    "heading": 1.2,
    "named_label": 3.0,
    "labelled": 0.5,
    "in_furniture": -1.0,
    "hidden": -2.0,
    "lateness": -0.8,
    "other_case": -0.7,
    "wrapper": -0.15,
    # What it does on the marked pages
    "taught": 8.0,  # the share of them that it gets right
    "mistaken": -12.0,
    "surplus": -0.4,  # it finds more than was asked for, and relies on the first
    "repeated": -3.0,
    "widened": 0.8,  # two clicks grew into a longer list
    "motley": -4.0,  # with members unlike the clicked ones
    # What it does on the other pages, each as a share of them
    "found": 6.0,
    "constant": -3.0,
    "other_label": -7.0,
    "other_element": -1.5,
    "other_surroundings": -2.0,
    "other_characters": -5.0,
    "other_pattern": -1.0,
    "other_length": -2.0,
    "ambiguous": -1.0,
    "partial": -2.0,
    "found_hidden": -3.0,
    # One value was marked where other pages have several
    "several": -1.0,
    "several_links": 2.5,
    "several_alike": 0.7,
    "several_unlike": -4.0,
}


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in features)
