# A GitHub Actions workflow. Copy it to .github/workflows/ in the repository that holds your files:
# the standard in standard/, controllers.csv with env:NAME in place of each credential, and
# sites.csv with the labels of the sites.
name: UniFi configuration

on:
  pull_request:
    paths: ['standard/**', 'controllers.csv', 'sites.csv']
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read

jobs:
  check:
    # A runner that has `unifi` installed and can reach the controllers.
    runs-on: self-hosted
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      - name: Use a store of this run's own
        run: echo "UNIFI_DATA_DIR=$RUNNER_TEMP/unifi" >> "$GITHUB_ENV"

      - name: Check the files
        run: unifi config validate standard

      - name: Register the controllers
        run: unifi controller import controllers.csv --confirm
        env:
          CLOUD_API_KEY: ${{ secrets.CLOUD_API_KEY }}

      - name: Label the sites
        run: unifi site label --file sites.csv --confirm

      - name: Show what the pull request would change
        if: github.event_name == 'pull_request'
        run: unifi config diff standard --output markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Fail if a site has drifted, or could not be checked
        if: github.event_name == 'schedule'
        run: unifi config diff standard --fail-on drift --output markdown >> "$GITHUB_STEP_SUMMARY"
