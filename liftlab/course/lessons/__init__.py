"""The questions of each lesson, in a module named `lessonNN`.

`liftlab.course.catalog` looks up these module attributes:

- `QUESTIONS`: the questions, in order.
- `load_data()`: loads the argument that is passed to each question's `key` function.
- `build_worked_examples(data)`, optional: the lesson's worked examples, so that feedback can
  detect their reuse.
- `load_rows()`, optional: the data set that the lesson splits. If it is defined, `load_data`
  accepts the student's train/holdout split.

The keyword arguments of a `Working` are formula symbols. So are the parameter names of a callable
formula, which is why they cannot be renamed on their own.
"""
