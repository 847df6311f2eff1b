#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "io/checks.hpp"
#include "support/data.hpp"
#include "support/temp_folder.hpp"

namespace catmotif::test {

TEST_CASE("public files have the rows, columns and ones that they should") {
    CATMOTIF_NEED_DATA();
    const auto shape = [](const char* name, const ReadOptions& options = {}) {
        const SparseMatrix<> matrix = read_matrix(data_file(name), options).matrix;
        return std::to_string(matrix.rows()) + ' ' + std::to_string(matrix.columns()) + ' ' +
               std::to_string(matrix.ones());
    };
    CHECK(shape("baskets/retail.dat") == "88162 16470 908576");
    CHECK(shape("baskets/T10I4D100K.dat") == "100000 870 1010228");
    CHECK(shape("baskets/connect.dat") == "67557 129 2904951");
    CHECK(shape("baskets/groceries.csv") == "9835 169 43367");
    CHECK(shape("text/classic3.mtx") == "3891 4303 176347");
    CHECK(shape("tables/agaricus-lepiota.data") == "8124 119 186852");
    CHECK(shape("tables/soybean-large.data") == "307 151 11052");
    CHECK(shape("tables/adult.data") == "32561 22146 488415");
    CHECK(shape("formats/spmf/contextPasquierWithNames.txt") == "5 5 16");
    CHECK(shape("wild/Market_Basket_Optimisation.csv") == "7501 120 29359");
    CHECK(shape("wild/BreadBasket_DMS.csv", {.id = {"Transaction"}, .item = "Item"}) == "9531 95 19640");
    CHECK(shape("wild/Groceries_dataset_wide_id.csv", {.id = {"1"}}) == "14963 167 38006");
    CHECK(shape("wild/GroceryStoreDataSet.csv", {.item = "Transaction", .split = ','}) == "20 11 66");
    CHECK(shape("wild/basket_items.csv", {.id = {"trans"}, .item = "items", .split = '|'}) == "5 6 17");
    CHECK(shape("wild/basket_analysis.csv") == "999 16 6446");
    CHECK(shape("wild/bank.csv") == "4521 3720 76857");
    CHECK(shape("wild/datos_basicos.csv") == "350 727 3150");
}

TEST_CASE("csv-spectrum's files give its answers") {
    CATMOTIF_NEED_DATA();
    for (const auto& file : std::filesystem::directory_iterator(data_file("formats/csv-spectrum/csvs"))) {
        CAPTURE(file.path());
        TableReader table(file.path());
        nlohmann::json found = nlohmann::json::array();
        table.read([&](const RowBatch& batch) {
            for (std::size_t i = 0; i < batch.cells().size(); ++i) {
                found[batch.first_row() + i / batch.attributes()][table.attributes()[i % batch.attributes()]] =
                    batch.cells()[i];
            }
        });
        const std::string answer = "formats/csv-spectrum/json/" + file.path().stem().string() + ".json";
        CHECK(found == nlohmann::json::parse(read_file(data_file(answer))));
    }
}

TEST_CASE("fast_matrix_market's files are read, and symmetric ones equal their expansions") {
    CATMOTIF_NEED_DATA();
    std::size_t expansions = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(data_file("formats/mtx"))) {
        if (std::filesystem::path path = file.path(); path.extension() == ".mtx") {
            CAPTURE(path);
            const Dataset data = read_matrix(path);
            CHECK_THAT(data.note, contains("Matrix Market"));
            if (std::filesystem::exists(path.replace_filename(path.stem().string() + "_general.mtx"))) {
                CHECK(rows_of(data) == rows_of(read_matrix(path)));
                ++expansions;
            }
        }
    }
    CHECK(expansions == 5);
}

}  // namespace catmotif::test
