# docker build -f docker/cuda.Dockerfile -t metarnn:cuda .
# docker run --gpus all metarnn:cuda bench
FROM nvidia/cuda:13.0.2-devel-ubuntu24.04 AS build
# Training on a GPU needs all of LibTorch, so the package points to it rather than carrying its CPU part.
ENV METARNN_CACHE=/opt/metarnn METARNN_TORCH_FLAVOUR=cuda
COPY . /source
WORKDIR /source
RUN scripts/setup && cmake --preset release -DMETARNN_BUNDLE_LIBTORCH=OFF && scripts/package && \
    rm -r /opt/metarnn/tools

FROM nvidia/cuda:13.0.2-runtime-ubuntu24.04
COPY --from=build /opt/metarnn /opt/metarnn
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update && apt-get install -y --no-install-recommends /packages/*.deb && \
    rm -rf /var/lib/apt/lists/* && useradd --create-home metarnn
USER metarnn
WORKDIR /home/metarnn
ENTRYPOINT ["metarnn"]
