- id: faultcast
  name: Faultcast
  description: Prints what to check in the staged change. It blocks only with --fail-above.
  entry: faultcast hook
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true # a commit that only deletes files has no file names
  verbose: true # or the checks of a hook that passes would be hidden
