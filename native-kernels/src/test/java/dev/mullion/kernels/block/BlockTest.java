package dev.mullion.kernels.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.RandomColumns;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static final List<ValueType> TYPES = List.of(ValueType.values());

  @Test
  void eachTargetGetsItsRowsBitForBitAndInOrder() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed * 7919L);
      int targets = 1 + random.nextInt(5);
      BlockRouter router = new BlockRouter(TYPES, targets);
      List<BatchBuffer> received =
          IntStream.range(0, targets).mapToObj(t -> new BatchBuffer(TYPES)).toList();
      List<List<List<Object>>> expected =
          IntStream.range(0, targets).<List<List<Object>>>mapToObj(t -> new ArrayList<>()).toList();
      for (int chunk = 0; chunk < 2; chunk++) {
        for (int b = 0; b < 2; b++) {
          Batch batch =
              RandomColumns.batch(random, TYPES, 1 + random.nextInt(seed % 50 == 0 ? 20_000 : 300));
          int[] places = random.ints(batch.size(), 0, targets).toArray();
          List<List<Object>> rows = RandomColumns.rows(batch);
          IntStream.range(0, places.length)
              .forEach(row -> expected.get(places[row]).add(rows.get(row)));
          router.add(batch, places, 0, batch.size());
        }
        Source<BlockRouter.Routed> blocks = router.drain(seed % 2 == 0 ? 7 : Integer.MAX_VALUE);
        for (BlockRouter.Routed routed; (routed = blocks.next()) != null; ) {
          new BlockDecoder().decode(routed.block(), received.get(routed.target()));
        }
      }
      assertThat(received.stream().map(rows -> RandomColumns.rows(rows.batch())).toList())
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  @Test
  void blocksOfLongValuesStaySmall() {
    int rows = 3000;
    ColumnBuffer text = new ColumnBuffer(ValueType.BYTES, rows);
    Random random = new Random(1);
    byte[] value = new byte[2000];
    for (int row = 0; row < rows; row++) {
      random.nextBytes(value);
      text.values()[row] = text.pool().add(value, 0, value.length);
    }
    BlockRouter router = new BlockRouter(List.of(ValueType.BYTES), 1);
    router.add(new Batch(rows, List.of(text.column())), new int[rows], 0, rows);
    Source<BlockRouter.Routed> blocks = router.drain(Integer.MAX_VALUE);
    int seen = 0;
    for (BlockRouter.Routed routed; (routed = blocks.next()) != null; ) {
      assertThat(routed.block().data().length).isLessThan(Batch.MAX_BYTES + 2 * value.length);
      seen += routed.block().rows();
    }
    assertThat(seen).isEqualTo(rows);
  }

  @Test
  void pricesTakeOnlyTheBitsOfTheirCents() {
    long[] prices =
        new Random(1)
            .ints(1000, 0, 65_536)
            .mapToLong(cents -> Double.doubleToRawLongBits(cents / 100.0))
            .toArray();
    Block block =
        new BlockEncoder()
            .encode(new Batch(1000, List.of(Column.of(ValueType.DOUBLE, prices))), 0, 1000);
    assertThat(block.data().length).isLessThan(2 * 1000 + 32);
  }

  @Test
  void theChecksumSeesValuesButNeitherOrderNorBatching() {
    Batch batch = RandomColumns.batch(new Random(3), TYPES, 100);
    Batch odd = batch.gather(IntStream.range(0, 50).map(i -> 99 - 2 * i).toArray(), 50);
    Batch even = batch.gather(IntStream.range(0, 50).map(i -> 2 * i).toArray(), 50);
    long whole = Hashes.checksum(batch.columns(), 100);
    assertThat(Hashes.checksum(odd.columns(), 50) + Hashes.checksum(even.columns(), 50))
        .isEqualTo(whole);
    assertThat(2 * Hashes.checksum(odd.columns(), 50)).isNotEqualTo(whole);
  }

  @Test
  void aCommonPrefixIsWrittenOnceAndHexTakesFourBits() {
    ColumnBuffer links = new ColumnBuffer(ValueType.BYTES, 1000);
    Random random = new Random(1);
    for (int row = 0; row < 1000; row++) {
      byte[] link =
          "https://example.com/%016x".formatted(random.nextLong()).getBytes(StandardCharsets.UTF_8);
      links.values()[row] = links.pool().add(link, 0, link.length);
    }
    Block block = new BlockEncoder().encode(new Batch(1000, List.of(links.column())), 0, 1000);
    assertThat(block.data().length).isLessThan(8 * 1000 + 100);
  }

  @Test
  void aHugeValueThatRowsShareIsEncodedOnce() {
    ColumnBuffer shared = new ColumnBuffer(ValueType.BYTES, 9);
    Arrays.fill(shared.values(), shared.pool().allocate(17 << 20));
    Batch batch = new Batch(9, List.of(shared.column()));
    assertThat(new BlockEncoder().encode(batch, 0, 9, 100)).hasSize(1);
  }
}
