// An initializer of one's own: each rank-one step starts from the leading singular vector of its rows, rounded.
#include <iostream>
#include <vector>

#include <Eigen/SparseCore>

#include <catmotif/decompose/partitioner.hpp>
#include <catmotif/generate/quest.hpp>

struct SingularVectorInit {
    int sample = 32;  // Every step calls the initializer, so it reads a sample of the rows, not all of them.
    int rounds = 8;

    void operator()(catmotif::RowGroup& group, catmotif::Random& random, catmotif::GroupPattern& pattern) const {
        std::vector<Eigen::Triplet<double>> ones;
        for (int row = 0; row < sample; ++row) {
            for (const catmotif::RowGroup::Id column : group.row(group.random_row(random))) {
                ones.emplace_back(row, column, 1);
            }
        }
        Eigen::SparseMatrix<double> a(sample, static_cast<Eigen::Index>(group.columns()));
        a.setFromTriplets(ones.begin(), ones.end());

        Eigen::VectorXd v = Eigen::VectorXd::Ones(a.cols());
        for (int round = 0; round < rounds; ++round) {  // Power iteration, scaled so that the largest entry is 1.
            v = a.transpose() * (a * v);
            v /= v.maxCoeff();
        }
        for (catmotif::RowGroup::Id column = 0; column < group.columns(); ++column) {
            if (v[column] > 0.5) {
                pattern.push_back(column);
            }
        }
    }
};

int main() {
    const catmotif::SparseMatrix<> baskets = catmotif::generate_quest({.baskets = 5000, .patterns = 20});
    const catmotif::Partitioner<SingularVectorInit> partitioner;
    std::cout << "singular vector: " << partitioner(baskets, {.radius = 5}).size() << " patterns\n"
              << "default:         " << catmotif::decompose(baskets, {.radius = 5}).size() << " patterns\n";
}
