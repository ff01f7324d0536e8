name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  tests:
    name: Tests
    permissions:
      contents: read
    uses: ./.github/workflows/tests.yml

  build:
    name: Build the wheel and the images
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the wheel, and check its version against the tag
        run: |
          python3 -m pip wheel --no-deps --wheel-dir dist .
          test -f "dist/faultcast-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - name: Build and try the images
        run: |
          .github/build-images
          for target in score train-cpu; do
            docker save --output "dist/faultcast-$target.tar" "faultcast:$target"
            gzip "dist/faultcast-$target.tar"
          done
      - name: Check that every asset is under GitHub's limit of 2 GiB
        run: test -z "$(find dist -type f -size +2047M | tee /dev/stderr)"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: release
          path: dist
          retention-days: 1

  publish:
    name: Publish the release
    needs: [tests, build]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: release
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
