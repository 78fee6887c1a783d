"""From a record's dags to trees. These modules recur: a tree has operators, and an operator may stand for trees."""
