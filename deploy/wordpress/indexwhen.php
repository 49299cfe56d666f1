<?php
/**
 * Plugin Name: indexwhen
 * Description: Names each page that is published, edited, moved or removed to an indexwhen server, which checks it.
 * Requires at least: 5.6
 *
 * Copy this file to wp-content/mu-plugins/, and add to wp-config.php:
 *
 *     define('INDEXWHEN_HOOK', 'http://127.0.0.1:8787/hooks/generic');
 *     define('INDEXWHEN_WEBHOOK_SECRET', '...');
 */

namespace Indexwhen;

if (!defined('ABSPATH') || !defined('INDEXWHEN_HOOK') || !defined('INDEXWHEN_WEBHOOK_SECRET')) {
    return;
}

const URLS_IN_A_POST = 1000;
const TRIES = 10; // A minute apart at first, then doubling: about eight hours.

/** Adds an address to those of this request, and gives them all. */
function named($url = null)
{
    static $urls = [];
    if (is_string($url)) {
        $urls[$url] = true;
    }
    return array_keys($urls);
}

/** Give it the post as it was to get its former address: one in the trash or back in draft has another. */
function name_post($post)
{
    $post = $post ? get_post($post) : null;
    if ($post && $post->post_status === 'publish' && is_post_type_viewable($post->post_type)) {
        named(get_permalink($post));
    }
}

function name_term($term, $taxonomy)
{
    if (is_taxonomy_viewable($taxonomy)) {
        named(get_term_link((int) $term, $taxonomy));
    }
}

function send($urls, $tries = 1)
{
    $reply = wp_remote_post(INDEXWHEN_HOOK, [
        'headers' => ['Authorization' => 'Bearer ' . INDEXWHEN_WEBHOOK_SECRET, 'Content-Type' => 'application/json'],
        'body' => wp_json_encode(['urls' => $urls]),
        'timeout' => 2,
        'redirection' => 0,
    ]);
    $status = wp_remote_retrieve_response_code($reply);
    if ($status !== 200) {
        error_log('indexwhen: the hook failed: ' . (is_wp_error($reply) ? $reply->get_error_message() : "status $status"));
        if ($tries < TRIES) {
            wp_schedule_single_event(time() + 30 * 2 ** $tries, 'indexwhen_send', [$urls, $tries + 1]);
        }
    }
}

// This comes after terms and fields are saved, also for a scheduled post and one that is trashed.
add_action('wp_after_insert_post', function ($id, $post, $is_update, $before) {
    name_post($before);
    name_post($post);
}, 10, 4);

// Before an update, the address still has the old category in it. The rest save no post.
foreach (['pre_post_update', 'before_delete_post', 'wp_update_comment_count', 'woocommerce_update_product'] as $action) {
    add_action($action, __NAMESPACE__ . '\name_post');
}

add_action('edit_terms', __NAMESPACE__ . '\name_term', 10, 2);
add_action('pre_delete_term', __NAMESPACE__ . '\name_term', 10, 2);
add_action('edited_term', function ($term, $pair, $taxonomy) {
    name_term($term, $taxonomy);
}, 10, 3);

add_action('indexwhen_send', __NAMESPACE__ . '\send', 10, 2);

// Last of all, so that a bulk edit is one hook, and cache plugins have purged the pages.
add_action('shutdown', function () {
    foreach (array_chunk(named(), URLS_IN_A_POST) as $urls) {
        send($urls);
    }
}, PHP_INT_MAX);
