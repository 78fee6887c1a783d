"""The kinds of step that a matcher is made of. One entry says all that is known of each."""
