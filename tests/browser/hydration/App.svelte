<script>
let rows = $state(["One", "Two"]);
</script>

<main>
  <section style="background: #123; min-height: 200px">
    <h1 data-body="attract">Hello</h1>
    <input id="typed" />
  </section>
  <ul data-field data-count="50">
    {#each rows as row}<li>{row}</li>{/each}
  </ul>
  <div data-field data-count="50">{rows.length} rows</div>
  <button id="more" type="button" onclick={() => rows.push("More")}>More</button>
</main>
