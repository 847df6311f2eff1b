#include <catmotif/catmotif.hpp>

catmotif::SparseMatrix<> three_rows() { return {{0, 1, 2}, {0, 1, 2}, {0, 2, 3}}; }
