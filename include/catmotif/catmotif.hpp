#pragma once

// Everything but io/gzip.hpp and mpi/, which need libraries of their own.

#include <catmotif/decompose/cut.hpp>
#include <catmotif/decompose/nearest.hpp>
#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/decompose/rank_one.hpp>
#include <catmotif/generate/categorical.hpp>
#include <catmotif/generate/patterns.hpp>
#include <catmotif/generate/quest.hpp>
#include <catmotif/io/basket_writer.hpp>
#include <catmotif/io/read_matrix.hpp>
#include <catmotif/io/read_part.hpp>
#include <catmotif/io/table_reader.hpp>
#include <catmotif/matrix/bit_matrix.hpp>
#include <catmotif/matrix/eigen.hpp>
#include <catmotif/matrix/sparse_matrix.hpp>
#include <catmotif/matrix/sparse_view.hpp>
#include <catmotif/mining/agreement.hpp>
#include <catmotif/mining/mine.hpp>
#include <catmotif/mining/shares.hpp>
#include <catmotif/model/assign.hpp>
#include <catmotif/model/row_spool.hpp>
#include <catmotif/model/stream_model.hpp>
#include <catmotif/model/stream_trainer.hpp>
#include <catmotif/model/table_adapter.hpp>
#include <catmotif/model/table_assigner.hpp>
#include <catmotif/model/training.hpp>
#include <catmotif/report/decomposition_page.hpp>
#include <catmotif/report/stream_page.hpp>
#include <catmotif/report/sweep_page.hpp>
#include <catmotif/stream/clusterer.hpp>
#include <catmotif/stream/lossy_counter.hpp>
#include <catmotif/stream/outliers.hpp>
#include <catmotif/stream/threshold.hpp>
