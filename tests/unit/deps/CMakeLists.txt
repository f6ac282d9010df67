set(product access.c cells.c dependences.c deps.c lifetimes.c nest.c numbers.c selection.c series.c
            streams.c)
list(TRANSFORM product PREPEND runtime/analyses/deps/)
memprof_unit_test(deps SOURCES streams_test.c reference.c PRODUCT ${product})
