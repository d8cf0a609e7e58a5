"""What a candidate path is judged by. Its score is the sum of each feature's amount times its weight.

The weights were set by reasoning and then fitted, within a short distance, to labelled pages of 23 sites.
"""

Features = tuple[tuple[str, float], ...]

WEIGHTS = {
    # What the path holds on to
    "microdata": 1.3,
    "id": 0.7,
    "class": 0.7,
    "data_attribute": 0.6,
    "link_pattern": 0.45,
    "rare_tag": 0.7,
    "other_attribute": -0.15,
    "numbered_hook": -0.35,  # col-6, item2
    "own_hook": 0.2,  # the anchor is the value's own element
    "spells_value": -2.0,  # `title="Posts by Ann"` finds only Ann
    "class_word": 0.05,  # one word of the class outlasts the whole of it
    "label": 0.2,
    "label_likeness": 1.7,
    "label_distance": -0.7,
    "label_stem": -0.25,
    "section": 0.2,  # a label within the section that a heading opens
    "own_word": -0.05,  # what the value counts: «этаж»
    "counting_label": -1.5,  # «120 просмотров» is a neighbour's value
    "caption": 0.3,  # a label after the value
    "neighbour": -0.45,  # an icon or other element before the value
    "crowd": -0.25,  # the logarithm of how many elements the anchor matches
    "unanchored": -0.25,
    "step": -0.12,
    "hooked_step": 0.1,
    "position": -0.4,
    "from_end": -0.25,
    "filter": -0.45,
    "union": -1.0,
    "sweep": -0.3,  # thousands of elements that each page makes it test
    # How the value is taken from the element
    "text_node": -0.2,
    "attribute": -1.5,
    "cut": -1.65,
    "cut_by_label": 1.35,
    "without": -0.5,
    # Which occurrence of the marked text it takes
    "heading": 1.35,
    "named_label": 2.7,
    "named_hook": 0.6,  # its class or id is called as the field is
    "marked_up": 0.55,
    "labelled": 0.3,
    "in_furniture": -0.95,
    "hidden": -2.0,
    "lateness": -0.85,
    "other_case": -0.7,
    "wrapper": -0.35,
    # What it does on the marked pages
    "taught": 8.0,  # the share of them that it gets right
    "mistaken": -12.0,
    "surplus": -0.45,  # it finds more than was asked for, and relies on the first
    "repeated": -3.0,
    "widened": 0.8,  # two clicks grew into a longer list
    "motley": -4.0,  # with members unlike the clicked ones
    # What it does on the other pages, each as a share of them
    "found": 6.5,
    "constant": -2.6,
    "other_label": -7.15,
    "other_caption": -2.15,
    "interrupted": -5.45,
    "other_element": -2.0,
    "foreign_element": -2.0,
    "rival_element": -6.0,
    "other_surroundings": -2.05,
    "other_characters": -5.9,
    "other_pattern": -1.2,
    "other_length": -2.25,
    "ambiguous": -1.1,
    "partial": -1.95,
    "found_hidden": -2.7,
    # One value was marked where other pages have several
    "several": -0.95,
    "several_too_often": -0.65,
    "several_listed": 2.7,
    "several_alike": 0.75,
    "several_unlike": -4.0,
}


def score(features: Features) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in features)
