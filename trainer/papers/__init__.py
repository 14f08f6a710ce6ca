"""The five papers as recipes, one method a file. docs/recipes.md says where each departs from its paper."""
