# SPDX-License-Identifier: MIT

# A GitLab pipeline that builds nircheck once, runs it in four shards and joins their reports.
# Include it from .gitlab-ci.yml and set the variables there. commands.md says more.

variables:
  NIRCHECK_TARGET: r600
  NIRCHECK_CORPUS: corpus/kernels
  NIRCHECK_OPTIONS: --baseline tests/baselines/26.1.6/$NIRCHECK_TARGET.csv

nircheck-build:
  stage: build
  image: debian:12
  script:
    - scripts/setup --targets "generic,$NIRCHECK_TARGET"
  cache:
    key:
      prefix: nircheck-$NIRCHECK_TARGET
      files: [subprojects/mesa.wrap]
    paths: [.deps/, build/, subprojects/mesa-*/]
  artifacts:
    paths: [build/nircheck, .deps/bin/glslang]
    expire_in: 1 day

.nircheck-runtime:
  stage: test
  image: debian:12
  timeout: 10m
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends clang-15 llvm-spirv-15 libclc-15 glslang-tools
      libdrm2 libelf1 libjansson4 libxml2 libz3-4

nircheck:
  extends: .nircheck-runtime
  needs: [nircheck-build]
  parallel: 4
  script:
    - build/nircheck run "$NIRCHECK_CORPUS" --target "$NIRCHECK_TARGET" $NIRCHECK_OPTIONS
      --fraction "$CI_NODE_TOTAL" --fraction-start "$CI_NODE_INDEX"
      --reduce --time 420 --output "shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shard-*/]
    reports:
      junit: shard-*/junit.xml

nircheck-report:
  extends: .nircheck-runtime
  needs: [nircheck-build, nircheck]
  when: always
  script:
    - build/nircheck merge shard-* --output nircheck-out
  artifacts:
    when: always
    expose_as: nircheck report
    paths: [nircheck-out/]
