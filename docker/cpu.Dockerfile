# docker build -f docker/cpu.Dockerfile -t metarnn .
# Add --build-arg PACKAGE=--scoring-only for a small image that cannot train.
FROM debian:12 AS build
ARG PACKAGE=
COPY . /source
RUN /source/scripts/package $PACKAGE

FROM debian:12-slim
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update && apt-get install -y --no-install-recommends /packages/*.deb && \
    rm -rf /var/lib/apt/lists/* && useradd --create-home metarnn
USER metarnn
WORKDIR /home/metarnn
ENTRYPOINT ["metarnn"]
