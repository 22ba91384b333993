# Notices when a new release of a library changes a lesson. It is a file of its own because GitHub
# turns off a whole workflow that has a schedule, in forks and in idle repositories.
name: Monthly

on:
  workflow_dispatch:
  schedule:
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml
